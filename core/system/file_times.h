#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

namespace cuatlas {

/// A time that parts earlier changes of files from later ones. File times come from a clock that lags by up to a timer
/// tick, so this waits for that clock, some milliseconds.
std::chrono::system_clock::time_point markFileTime();

/// Both are empty for a file that is not there. A copy can keep the first time, but nothing can set the second back.
std::optional<std::chrono::system_clock::time_point> modifiedAt(const std::string& path);
std::optional<std::chrono::system_clock::time_point> changedAt(const std::string& path);
/// Also empty where the file system does not keep it.
std::optional<std::chrono::system_clock::time_point> createdAt(const std::string& path);

/// Differs when a path leads to another file, or when that file has changed.
struct FileStamp {
    std::uint64_t device = 0;
    std::uint64_t inode = 0;
    std::int64_t size = 0;
    std::chrono::system_clock::time_point changed;
    bool isFolder = false;

    bool operator==(const FileStamp&) const = default;
};

/// Empty for a file that is not there.
std::optional<FileStamp> fileStamp(const std::string& path);

/// When that name last came to stand for what it does: a link was made, or a folder was moved there. Empty for anything
/// else, and for a folder that has gained or lost an entry since, which wipes out that time.
std::optional<std::chrono::system_clock::time_point> redirectedAt(const std::string& path);

/// Whether a file's contents or attributes changed after that time.
bool changedSince(const std::string& path, std::chrono::system_clock::time_point time);

} // namespace cuatlas

#pragma once

#include "core/model/snapshot.h"

#include <chrono>
#include <map>
#include <memory>
#include <mutex>

class QTemporaryDir;

namespace cuatlas {

/// What one step of the toolchain produced.
struct StepResult {
    std::map<std::string, std::string> files;
    std::vector<CommandRecord> commands;
    /// The files that the step read, or looked for and did not find.
    std::vector<std::string> dependencies;

    /// Empty where the step made no such file.
    const std::string& file(const std::string& name) const;
};

/// Results by the contents of what they were made from. Every entry is one file, written by rename and checked when
/// it is read, so several processes can share the folder. One object serves one analysis, and is thread-safe.
class Cache {
public:
    Cache();
    /// Evicts the least recently used entries, if this object added any.
    ~Cache();
    Cache(const Cache&) = delete;
    Cache& operator=(const Cache&) = delete;

    /// $XDG_CACHE_HOME/cuatlas.
    static std::string folder();
    static std::string keyOf(const std::vector<std::string>& parts);

    /// A result stored under `key` whose dependencies still have the contents that it was made from.
    std::optional<StepResult> find(const std::string& key);
    /// What the latest result under `key` depended on.
    std::vector<std::string> lastDependencies(const std::string& key) const;
    /// Stores nothing if a dependency has changed since this object was made, as the step may have read either text.
    void store(const std::string& key, const StepResult& result);
    /// Whether one of the user's files has been edited since this object was made.
    bool wasEditedMeanwhile(const std::string& path) const;

    /// A folder that is removed with the returned object. Throws InputError where the cache cannot be written.
    static std::unique_ptr<QTemporaryDir> scratchFolder();
    /// Call it after a tool has written to `folder`, since one that ran out of room may leave a cut file and not say
    /// so. Throws InputError where there is no room left, or where the output of a tool that failed says so.
    static void requireRoom(const std::string& folder, std::string_view failure);
    /// Throws the InputError that says why the cache cannot be used, and what to do.
    [[noreturn]] static void refuse(std::string_view cause);

private:
    std::optional<StepResult> readEntry(const std::string& key) const;
    std::string keyWithContents(const std::string& key, const std::vector<std::string>& dependencies);

    std::chrono::system_clock::time_point m_created;
    std::mutex m_mutex;
    std::map<std::string, std::string> m_hashOfFile;
    bool m_grew = false;
    mutable std::once_flag m_damageTold;
};

/// For a file in the cache folder. Throws InputError.
void writeFile(const std::string& path, std::string_view contents);

} // namespace cuatlas

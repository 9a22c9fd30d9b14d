#include "core/system/file_times.h"

#include <thread>

#include <fcntl.h>
#include <sys/stat.h>

namespace cuatlas {
namespace {

std::chrono::nanoseconds sinceEpoch(const timespec& time)
{
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

std::optional<std::chrono::system_clock::time_point> timeOf(const std::string& path, timespec stat::*which)
{
    struct stat status {};
    if (stat(path.c_str(), &status) != 0)
        return std::nullopt;
    return std::chrono::system_clock::time_point(sinceEpoch(status.*which));
}

} // namespace

std::chrono::system_clock::time_point markFileTime()
{
    const auto mark = std::chrono::system_clock::now();
    for (timespec lagging{};
         clock_gettime(CLOCK_REALTIME_COARSE, &lagging) == 0 && sinceEpoch(lagging) <= mark.time_since_epoch();)
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    return mark;
}

std::optional<std::chrono::system_clock::time_point> modifiedAt(const std::string& path)
{
    return timeOf(path, &stat::st_mtim);
}

std::optional<std::chrono::system_clock::time_point> changedAt(const std::string& path)
{
    return timeOf(path, &stat::st_ctim);
}

std::optional<std::chrono::system_clock::time_point> createdAt(const std::string& path)
{
    struct statx status {};
    if (statx(AT_FDCWD, path.c_str(), 0, STATX_BTIME, &status) != 0 || (status.stx_mask & STATX_BTIME) == 0)
        return std::nullopt;
    return std::chrono::system_clock::time_point(sinceEpoch({status.stx_btime.tv_sec, status.stx_btime.tv_nsec}));
}

std::optional<FileStamp> fileStamp(const std::string& path)
{
    struct stat status {};
    if (stat(path.c_str(), &status) != 0)
        return std::nullopt;
    return FileStamp{status.st_dev, status.st_ino, status.st_size,
                     std::chrono::system_clock::time_point(sinceEpoch(status.st_ctim)), S_ISDIR(status.st_mode)};
}

std::optional<std::chrono::system_clock::time_point> redirectedAt(const std::string& path)
{
    struct stat status {};
    if (lstat(path.c_str(), &status) != 0 ||
        !(S_ISLNK(status.st_mode) ||
          (S_ISDIR(status.st_mode) && sinceEpoch(status.st_ctim) != sinceEpoch(status.st_mtim))))
        return std::nullopt;
    return std::chrono::system_clock::time_point(sinceEpoch(status.st_ctim));
}

bool changedSince(const std::string& path, std::chrono::system_clock::time_point time)
{
    return changedAt(path) > time;
}

} // namespace cuatlas

#include "core/system/file_times.h"

#include <thread>

#include <sys/stat.h>

namespace cuatlas {
namespace {

std::chrono::nanoseconds sinceEpoch(const timespec& time)
{
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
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

bool changedSince(const std::string& path, std::chrono::system_clock::time_point time)
{
    struct stat status {};
    return stat(path.c_str(), &status) == 0 && sinceEpoch(status.st_ctim) > time.time_since_epoch();
}

} // namespace cuatlas

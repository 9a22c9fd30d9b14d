#include "core/compiler/file_hashes.h"

#include "core/compiler/cache.h"
#include "core/system/file_times.h"
#include "core/system/text_file.h"

#include <mutex>
#include <unordered_map>

namespace cuatlas {

std::string hashOfFile(const std::string& path)
{
    static std::mutex mutex;
    static std::unordered_map<std::string, std::pair<FileStamp, std::string>> known;
    const std::optional<FileStamp> stamp = fileStamp(path);
    if (!stamp)
        return path;
    {
        const std::scoped_lock lock(mutex);
        if (const auto found = known.find(path); found != known.end() && found->second.first == *stamp)
            return found->second.second;
    }
    // On a file system with coarse times, a second edit this soon after the first can leave the same stamp.
    const bool isSettled = stamp->changed < std::chrono::system_clock::now() - std::chrono::seconds(3);
    std::string hash = Cache::keyOf({path, contentsIfAny(path)});
    if (isSettled) {
        const std::scoped_lock lock(mutex);
        known[path] = {*stamp, hash};
    }
    return hash;
}

} // namespace cuatlas

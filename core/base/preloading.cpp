#include "core/base/preloading.h"

#include <cstdlib>

namespace cuatlas {

std::map<std::string, std::string> preloading(const std::string& library)
{
    const auto extended = [](const char* name, const std::string& addition) {
        const char* given = std::getenv(name);
        return std::pair(name, given == nullptr || *given == '\0' ? addition : given + (":" + addition));
    };
    // Else a program built with AddressSanitizer refuses to start.
    return {extended("LD_PRELOAD", library), extended("ASAN_OPTIONS", "verify_asan_link_order=0")};
}

} // namespace cuatlas

#pragma once

#include <string>
#include <vector>

namespace cuatlas {

struct JitCache {
    /// "Triton".
    std::string owner;
    std::string folder;
};

/// This user's, where they exist.
std::vector<JitCache> usersJitCaches();

} // namespace cuatlas

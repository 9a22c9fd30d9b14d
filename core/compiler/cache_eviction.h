#pragma once

#include <string>

namespace cuatlas {

/// Brings the cache under 1,024 MiB, or the number of MiB in CUATLAS_CACHE_MIB, least recently used first.
void evictFrom(const std::string& cacheFolder);

} // namespace cuatlas

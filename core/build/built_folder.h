#pragma once

#include <stop_token>
#include <string>

namespace cuatlas {

/// Whether a CMake build folder has each CUDA object and device link of its build, and none is older than what it is
/// made from. Otherwise its binaries are those of a build that failed or is out of date.
bool hasCurrentObjects(const std::string& buildFolder, const std::stop_token& stop);

} // namespace cuatlas

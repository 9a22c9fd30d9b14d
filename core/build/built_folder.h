#pragma once

#include "core/build/build_context.h"

namespace cuatlas {

/// Whether a CMake build folder is known to have each object of its build, and none is older than what it is made
/// from. Otherwise its binaries may be those of a build that failed or is out of date.
bool hasCurrentObjects(const BuildContext& context, const std::string& buildFolder);

} // namespace cuatlas

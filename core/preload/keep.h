#pragma once

#include "invocation.h"

namespace cuatlas::preload {

/// For nvcc or one of a compiler's tools in the user's own build. When it exits, what it made is copied before nvcc
/// deletes it, so that the map needs no second compile. `id` is new, and `commandId` that of the compile.
void keepAtExit(const Invocation& tool, const std::string& id, const std::string& commandId);

} // namespace cuatlas::preload

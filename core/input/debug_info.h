#pragma once

#include "core/model/module.h"

namespace cuatlas {

/// Gives the module's variables the file, line and type that -G leaves in a cubin. Missing or damaged records are
/// passed over, since they cost no figure.
void addDebugDeclarations(Module& module, std::string_view cubin);

} // namespace cuatlas

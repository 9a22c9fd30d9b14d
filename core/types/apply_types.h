#pragma once

#include "core/ptx/ptx.h"
#include "core/types/debug_types.h"

namespace cuatlas {

/// Gives the module's variables and parameters their declarations and fields. `types` may be of another compile of the
/// same source, so a type counts only where it has the size that the module has.
void addTypes(Module& module, const DebugTypes& types);

/// Names the local variables behind each kernel's stack. `debug` is the PTX that `types` are of, in which nothing is
/// inlined unless it must be, and `real` that of the module.
void addLocals(Module& module, const Ptx& real, const Ptx& debug, const DebugTypes& types);

} // namespace cuatlas

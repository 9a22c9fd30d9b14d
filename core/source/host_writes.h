#pragma once

#include "core/compiler/detail_steps.h"
#include "core/model/module.h"

namespace cuatlas {

/// Records the calls of cudaMemcpyToSymbol in `files` that name the module's variables. Returns whether one of them has
/// a size other than the variable's `sizeof`, which only the compiler can work out.
bool addHostWrites(Module& module, const Words& files);

/// Marks those of them that the compiler found to be too large.
void markCopiesPastEnd(Module& module, const std::vector<CopyPastEnd>& copies);

} // namespace cuatlas

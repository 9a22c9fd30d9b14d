#pragma once

#include "core/model/symbol_graph.h"

namespace cuatlas {

/// Records for each kernel the chain of direct calls whose functions declare the most local memory together.
void addDeepestCalls(Module& module, const SymbolGraph& graph);

} // namespace cuatlas

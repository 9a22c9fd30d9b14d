#pragma once

#include "core/model/symbol_graph.h"

namespace cuatlas {

/// Records which of the module's kernels name each of its variables, themselves or through what they call.
/// `graph` must hold all the module's code: the PTX of a whole program, or every object of a link.
/// Where the lists would be past their limit, they are left unknown and the module gets a note.
void addReaders(Module& module, const SymbolGraph& graph);

} // namespace cuatlas

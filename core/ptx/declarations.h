#pragma once

#include "core/model/symbol_graph.h"

#include <unordered_map>

namespace cuatlas {

using VariablesByName = std::unordered_multimap<std::string_view, Allocation*>;

/// The variables of the module and of its kernels, by undecorated symbol. They point into the module.
VariablesByName variablesByName(Module& module);

using FunctionsByName = std::unordered_map<std::string_view, Function*>;

/// The same for its kernels and device functions.
FunctionsByName functionsByName(Module& module);

/// Gives the module's variables their file, line and type, and its functions their file and line. `frontEndOutput` is
/// the .cudafe1.gpu file that nvcc keeps, which declares each variable on one line under its PTX name. `directory` is
/// where nvcc ran.
void addDeclarations(Module& module, std::string_view frontEndOutput, const std::string& directory);

/// Gives the module's variables the alignment, linkage and contents that their PTX declares.
void addDeclaredForms(Module& module, const SymbolGraph& ptxSymbols);

} // namespace cuatlas

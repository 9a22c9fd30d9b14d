#pragma once

#include "core/model/snapshot.h"

// Finds in one build what stands for the same source in another.

namespace cuatlas {

/// The symbol's C++ name without what the toolchain makes up from the file's path, its contents or the flags.
std::string stableName(std::string_view symbol);

/// For each item of the new list, the index of its counterpart in the old one.
using Counterparts = std::vector<std::optional<std::size_t>>;

/// By name, and where a function's parameters or a template's one instance have changed, by its name without them.
Counterparts matchFunctions(const std::vector<Function>& before, const std::vector<Function>& after);

/// By name and by contents, since files are renamed and a library numbers its modules. Only modules of one
/// architecture match, unless each map has a single one.
Counterparts matchModules(const Snapshot& before, const Snapshot& after);

} // namespace cuatlas

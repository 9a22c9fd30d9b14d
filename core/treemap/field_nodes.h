#pragma once

#include "core/treemap/tree.h"

namespace cuatlas {

/// Puts the fields of a variable's node under it, to any depth. A field of an array's elements stands for all its
/// copies, and a union's largest member for the union.
void addFieldNodes(Tree& tree, NodeId variable);

} // namespace cuatlas

#pragma once

#include "core/model/snapshot.h"
#include "core/treemap/tree.h"

namespace cuatlas {

/// The machine code of every module, by architecture, template and function. It adds up to the cubins' .text
/// sections. A link stands for its objects, and the root's label counts the functions whose size is not known.
Tree codeTreeOf(const Snapshot& snapshot);

} // namespace cuatlas

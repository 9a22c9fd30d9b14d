#pragma once

#include "core/model/run.h"
#include "core/treemap/tree.h"

namespace cuatlas {

/// A process's device memory: its allocations by kind and host function, and what the driver takes.
Tree treeOf(const MemoryMoment& moment, const std::string& title);

} // namespace cuatlas

#pragma once

#include "core/html/value_pool.h"
#include "core/present/facts.h"
#include "core/treemap/diff_map.h"

namespace cuatlas {

/// Labels and values in turn.
ValuePool::Value factsData(ValuePool& pool, const std::vector<Fact>& facts);

/// The root, as a `NodeData` of resources/html/script/types.d.ts. Each group has its rectangles for when it fills the
/// picture.
ValuePool::Value treeData(ValuePool& pool, const Tree& tree);
ValuePool::Value treeData(ValuePool& pool, const DiffTree& map);

} // namespace cuatlas

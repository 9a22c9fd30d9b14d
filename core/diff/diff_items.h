#pragma once

#include "core/diff/diff.h"

namespace cuatlas {

/// The regions that one side has for a `RegionDiff`: none, one, or the parts of its global memory.
struct RegionSide {
    std::vector<const Region*> regions;
    const Function* owner = nullptr;
};

/// The items that differ, largest change first.
std::vector<ItemDiff> diffItems(const RegionSide& before, const RegionSide& after);

/// Same, Grew or Shrank.
Change changeOf(const Delta& delta);

/// Also Came and Went, for a size of 0 on one side.
Change changeOfSize(const Delta& size);

} // namespace cuatlas

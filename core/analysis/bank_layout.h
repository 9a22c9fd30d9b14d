#pragma once

#include "core/analysis/what_if.h"

namespace cuatlas {

struct EditedBank {
    Region bank;
    /// The variables that left it for global memory.
    std::vector<Allocation> moved;
    /// Whether any edit had something to change.
    bool touched = false;
};

/// As `bankAfter`.
EditedBank layOutBank(const Snapshot& snapshot, const Module& module, const std::vector<Edit>& edits);

} // namespace cuatlas

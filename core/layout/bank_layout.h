#pragma once

#include "core/layout/edit.h"
#include "core/model/snapshot.h"

namespace cuatlas {

struct EditedBank {
    Region bank;
    /// The variables that left it for global memory.
    std::vector<Allocation> moved;
    /// Whether any edit had something to change.
    bool touched = false;
};

/// The module's __constant__ bank, which must be known, as the toolchain would lay it out after the edits. It is
/// approximate where the same rules do not give the bank as it is.
Region bankAfter(const Snapshot& snapshot, std::size_t module, const std::vector<Edit>& edits);
/// The same, with what else the edits did.
EditedBank layOutBank(const Snapshot& snapshot, const Module& module, const std::vector<Edit>& edits);

} // namespace cuatlas

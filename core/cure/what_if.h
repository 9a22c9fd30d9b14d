#pragma once

#include "core/layout/edit.h"
#include "core/model/snapshot.h"

namespace cuatlas {

/// A copy in which the modules that the edits touch are changed, and marked as a what-if.
Snapshot withEdits(const Snapshot& snapshot, const std::vector<Edit>& edits);

} // namespace cuatlas

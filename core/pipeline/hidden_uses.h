#pragma once

#include "core/model/snapshot.h"

namespace cuatlas {

/// Looks in the sources for what no PTX shows of a variable that no kernel names: host code that takes its address,
/// and code under an #if on the architecture.
void markHiddenUses(Snapshot& snapshot);

} // namespace cuatlas

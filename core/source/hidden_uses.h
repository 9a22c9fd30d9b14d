#pragma once

#include "core/model/snapshot.h"

namespace cuatlas {

/// Looks in the sources for what no PTX shows of a variable that no kernel names: host code that takes its address,
/// and code that this compile left out. Declaring it, and copying to or from it, are no such use.
/// Also marks the constants whose memory space the source asks about.
void markHiddenUses(Snapshot& snapshot, const std::vector<std::string>& inputs);

} // namespace cuatlas

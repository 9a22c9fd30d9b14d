#pragma once

#include "core/model/snapshot.h"

namespace cuatlas {

/// For each architecture, the objects whose device link is not in the map, where there are several.
struct PendingLink {
    std::vector<std::size_t> modules;
    /// Their __constant__ banks together. The link can drop some of that, and pad it.
    Bytes constants = 0;
};

std::vector<PendingLink> pendingLinks(const Snapshot& snapshot);

} // namespace cuatlas

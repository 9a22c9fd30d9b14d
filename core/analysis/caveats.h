#pragma once

#include "core/analysis/headroom.h"

// What keeps a verdict from being misread.

namespace cuatlas {

/// "4,252 bytes used + 1,024 reserved", so that the first figure and the free bytes add up to the limit. Empty where
/// the size is not known.
std::string usedBytesText(const Gauge& gauge);

/// "212 of 214 CUDA sources mapped", with whatever else keeps the snapshot from being complete. Empty for binaries
/// that were all read.
std::string coverageText(const Snapshot& snapshot);

/// Inputs that have no map for one and the same reason.
struct UnreadGroup {
    std::vector<std::string> inputs;
    /// It stands for all of them.
    const Unread* first = nullptr;
};

/// Those that cost the map something come first.
std::vector<UnreadGroup> groupUnread(const std::vector<Unread>& unread);

} // namespace cuatlas

#pragma once

#include "core/analysis/headroom.h"

// What keeps a verdict from being misread.

namespace cuatlas {

/// "4,252 bytes used + 1,024 reserved", so that the first figure and the free bytes add up to the limit. Empty where
/// the size is not known.
std::string usedBytesText(const Gauge& gauge);

/// "2 inputs not mapped"; empty where all were, but for parts that have no map by their nature.
std::string unmappedText(const Snapshot& snapshot);

} // namespace cuatlas

#pragma once

#include "core/treemap/map.h"

namespace cuatlas {

/// Marks the variables that the driver confirms, and gives a map of the __constant__ bank its cache's size.
Tree withProbeMarks(Tree tree, const Snapshot& snapshot, const MapSpec& spec);

} // namespace cuatlas

#pragma once

#include "core/analysis/headroom.h"
#include "core/present/columns.h"

// The ranked tables of modules and kernels that every report has.

namespace cuatlas {

struct Overview {
    /// Fullest first.
    std::vector<Gauge> modules;
    /// Nearest to a limit first. An object's kernels are listed once, where they have their final figures.
    std::vector<Gauge> kernels;
};

Overview overviewOf(const Snapshot& snapshot);

/// "predicted, before its link"; empty for a linked binary.
std::string moduleRemarks(const Module& module);

/// The indices of the region's allocations.
std::vector<std::size_t> largestFirst(const Region& region);

} // namespace cuatlas

#pragma once

#include "core/analysis/headroom.h"

#include <array>

// The ranked tables of modules and kernels that every report has. In a figure, "?" is not known, ">=" can still be
// raised by a link, and "~" is approximate.

namespace cuatlas {

struct Overview {
    /// Fullest first.
    std::vector<Gauge> modules;
    /// Nearest to a limit first. An object's kernels are listed once, where they have their final figures.
    std::vector<Gauge> kernels;
};

Overview overviewOf(const Snapshot& snapshot);

inline constexpr std::array moduleHeadings{"Constant", "Free", "Global", "Kernels"};
std::vector<std::string> moduleFigures(const Snapshot& snapshot, std::size_t module);
/// "predicted, before its link"; empty for a linked binary.
std::string moduleRemarks(const Module& module);

inline constexpr std::array kernelHeadings{"Shared", "Bank 0", "Literals", "Registers", "Stack"};
std::vector<std::string> kernelFigures(const Function& kernel);

/// The indices of the region's allocations.
std::vector<std::size_t> largestFirst(const Region& region);

} // namespace cuatlas

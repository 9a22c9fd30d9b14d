#pragma once

#include "core/model/probe.h"

// From the latency curve and the first reads to the size, line and latency of each level.

namespace cuatlas {

/// A stretch of the latency curve that is level.
struct Plateau {
    Timing timing;
    /// How far above `timing` a point can lie by noise alone.
    double noise = 0;
    /// The index of its last point.
    std::size_t last = 0;
};

std::vector<Plateau> plateausOf(const Curve& latency);

/// The distance between the first reads that are not hits, where it is regular.
std::optional<std::uint32_t> firstLineOf(const Curve& firstReads);

/// Fills in `levels` (without ways and replacement) and `miss`.
CacheShape levelsOf(const CacheCurves& curves);

/// Of a list that is not empty.
double medianOf(std::vector<double> values);

} // namespace cuatlas

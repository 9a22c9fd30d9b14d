#pragma once

#include "core/model/probe.h"

// The associativity and replacement of the first level. A later level is too large for that: the 64 KB of a bank
// hold too few addresses of one of its sets to overfill it.

namespace cuatlas {

struct FirstLevel {
    std::uint32_t size = 0;
    std::uint32_t line = 0;
    double hit = 0;
    /// What a read costs more when it misses.
    double penalty = 0;

    /// Whether a round of `point.x` reads had no miss.
    bool holds(const CurvePoint& point) const { return point.timing.cycles - hit < penalty / 2 / point.x; }
};

/// Empty unless all of its figures were determined.
std::optional<FirstLevel> firstLevelOf(const CacheShape& shape);

/// Empty unless one number of ways explains the conflicts at every stride.
std::optional<int> waysOf(const std::vector<ConflictCurve>& conflicts, const FirstLevel& level);

/// The policy that, simulated, misses as often as each pattern did.
Replacement replacementOf(const std::vector<ReusePattern>& patterns, const FirstLevel& level, int ways);

} // namespace cuatlas

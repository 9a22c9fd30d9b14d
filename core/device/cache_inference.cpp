#include "core/device/cache_inference.h"

#include "core/device/cache_levels.h"
#include "core/device/cache_sets.h"

#include <algorithm>
#include <cmath>

namespace cuatlas {
namespace {

/// The slope of the divergence curve, where it is a straight line.
std::optional<double> cyclesPerAddress(const Curve& divergence)
{
    if (divergence.size() < 3)
        return std::nullopt;
    const CurvePoint& first = divergence.front();
    const CurvePoint& last = divergence.back();
    const double slope = (last.timing.cycles - first.timing.cycles) / (last.x - first.x);
    const bool straight = std::ranges::all_of(divergence, [&](const CurvePoint& point) {
        const double expected = first.timing.cycles + slope * (point.x - first.x);
        return std::abs(point.timing.cycles - expected) <= 0.05 * expected;
    });
    return straight ? std::optional(slope) : std::nullopt;
}

double spreadOf(const Curve& curve)
{
    std::vector<double> spreads;
    for (const CurvePoint& point : curve)
        if (point.timing.cycles > 0)
            spreads.push_back((point.timing.high - point.timing.low) / point.timing.cycles);
    return spreads.empty() ? 0 : medianOf(spreads);
}

} // namespace

CacheShape inferCache(const CacheCurves& curves)
{
    CacheShape shape = levelsOf(curves);
    if (const std::optional<FirstLevel> level = firstLevelOf(shape)) {
        CacheLevel& first = shape.levels.front();
        first.ways = waysOf(curves.conflicts, *level);
        if (first.ways)
            first.replacement = replacementOf(curves.patterns, *level, *first.ways);
    }
    shape.cyclesPerAddress = cyclesPerAddress(curves.divergence.constant);
    shape.spread = spreadOf(curves.latency.constant);
    constexpr double mostWhenIdle = 0.05;
    shape.busy = curves.interrupted > mostWhenIdle || shape.spread > mostWhenIdle;
    return shape;
}

} // namespace cuatlas

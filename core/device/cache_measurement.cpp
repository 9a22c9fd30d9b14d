#include "core/device/cache_measurement.h"

#include "core/device/cache_levels.h"
#include "core/device/cache_sets.h"
#include "core/device/kernel_contract.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <random>

namespace cuatlas {
namespace {

constexpr int repeats = 5;

/// Rounded as the probe file keeps it, so that a stored probe gives the same answers.
Timing timingOf(std::vector<double> cycles)
{
    std::ranges::sort(cycles);
    const auto rounded = [](double value) { return std::round(value * 100) / 100; };
    return {rounded(cycles[cycles.size() / 2]), rounded(cycles.front()), rounded(cycles.back())};
}

template <typename Measure>
Timing repeated(Measure measure)
{
    std::vector<double> cycles(repeats);
    std::ranges::generate(cycles, measure);
    return timingOf(std::move(cycles));
}

Route evenRoute(std::uint32_t count, std::uint32_t stride)
{
    Route route(count);
    for (std::uint32_t i = 0; i < count; ++i)
        route[i] = i * stride;
    return route;
}

Timing timeRoute(Chaser& chaser, ChaseSpace space, const Route& route)
{
    return repeated([&] { return chaser.chase(space, route); });
}

void insert(Curve& curve, const CurvePoint& point)
{
    curve.insert(std::ranges::lower_bound(curve, point.x, {}, &CurvePoint::x), point);
}

Curve measureFirstReads(Chaser& chaser)
{
    const Route route = evenRoute(kernels::firstReads, 2 * wordBytes);
    std::vector<std::vector<double>> cycles(route.size());
    for (int repeat = 0; repeat < repeats; ++repeat) {
        const std::vector<std::uint32_t> reads = chaser.firstReads(route);
        for (std::size_t i = 0; i < route.size(); ++i)
            cycles[i].push_back(reads[i]);
    }
    // The very first read also waits for its own instructions.
    Curve curve;
    for (std::size_t i = 1; i < route.size(); ++i)
        curve.push_back({route[i], timingOf(cycles[i])});
    return curve;
}

/// Four points to each doubling.
Curve measureLatency(Chaser& chaser, ChaseSpace space, std::uint32_t stride)
{
    const std::uint32_t most = space == ChaseSpace::Shared ? kernels::sharedChainBytes : kernels::chainBytes;
    Curve curve;
    for (std::uint32_t bytes = std::max(stride, 128U); bytes <= most;
         bytes += std::max(stride, std::bit_floor(bytes) / 4))
        curve.push_back({bytes, timeRoute(chaser, space, evenRoute(bytes / stride, stride))});
    return curve;
}

/// Halves the gap after each plateau until its last point and the next are one stride apart.
void sharpenEdges(Chaser& chaser, Curve& curve, std::uint32_t stride)
{
    constexpr int mostPoints = 40;
    for (int added = 0; added < mostPoints; ++added) {
        const std::vector<Plateau> plateaus = plateausOf(curve);
        const auto blunt = std::ranges::find_if(plateaus, [&](const Plateau& plateau) {
            return plateau.last + 1 < curve.size() && curve[plateau.last + 1].x - curve[plateau.last].x > stride;
        });
        if (blunt == plateaus.end())
            return;
        const std::uint32_t count = std::midpoint(curve[blunt->last].x, curve[blunt->last + 1].x) / stride;
        insert(curve, {count * stride, timeRoute(chaser, ChaseSpace::Constant, evenRoute(count, stride))});
    }
}

Curve measureDivergence(Chaser& chaser, ChaseSpace space)
{
    Curve curve;
    for (std::uint32_t addresses = 1; addresses <= 32; ++addresses)
        curve.push_back({addresses, repeated([&] { return chaser.diverge(space, addresses); })});
    return curve;
}

/// For each stride, bisects for the most addresses that stay in the first level.
std::vector<ConflictCurve> measureConflicts(Chaser& chaser, const FirstLevel& level)
{
    std::vector<std::uint32_t> strides;
    for (std::uint32_t stride = 2 * level.line; stride <= std::min(2 * level.size, kernels::chainBytes / 2);
         stride *= 2)
        strides.push_back(stride);
    // Powers of two alone cannot tell six sets of four ways from two sets of twelve.
    if (!std::has_single_bit(level.size))
        strides.push_back(level.size);

    std::vector<ConflictCurve> conflicts;
    for (const std::uint32_t stride : strides) {
        Curve curve;
        std::uint32_t fits = 0;
        std::uint32_t spills = std::min(kernels::chainBytes / stride, level.size / level.line + 1) + 1;
        while (spills - fits > 1) {
            const std::uint32_t count = std::midpoint(fits, spills);
            const CurvePoint point{count, timeRoute(chaser, ChaseSpace::Constant, evenRoute(count, stride))};
            insert(curve, point);
            (level.holds(point) ? fits : spills) = point.x;
        }
        conflicts.push_back({stride, std::move(curve)});
    }
    return conflicts;
}

/// Orders of one line more than a set holds: in turn, with one line used twice, and shuffled.
std::vector<std::vector<std::uint32_t>> reuseOrders(std::uint32_t ways)
{
    const std::vector<std::uint32_t> inTurn = evenRoute(ways + 1, 1);
    std::vector<std::vector<std::uint32_t>> orders{inTurn, inTurn};
    orders.back().insert(orders.back().begin() + ways / 2 + 1, 0);

    std::minstd_rand random;
    for (int shuffled = 0; shuffled < 4; ++shuffled) {
        std::vector<std::uint32_t> order;
        for (int round = 0; round < 4; ++round)
            order.insert(order.end(), inTurn.begin(), inTurn.end());
        std::ranges::shuffle(order, random);
        orders.push_back(std::move(order));
    }
    return orders;
}

std::vector<ReusePattern> measurePatterns(Chaser& chaser, const FirstLevel& level, std::uint32_t ways)
{
    const std::uint32_t setStride = level.size / ways;
    if (ways < 2 || level.size + setStride > kernels::chainBytes)
        return {};
    std::vector<ReusePattern> patterns;
    for (const std::vector<std::uint32_t>& lines : reuseOrders(ways)) {
        // A word can lead to only one other, so each visit to a line takes another of its words.
        std::vector<std::uint32_t> visits(ways + 1);
        Route route;
        for (const std::uint32_t line : lines)
            route.push_back(line * setStride + visits[line]++ * wordBytes);
        patterns.push_back({lines, timeRoute(chaser, ChaseSpace::Constant, route)});
    }
    return patterns;
}

} // namespace

CacheCurves measureCache(Chaser& chaser)
{
    CacheCurves curves{.repeats = repeats, .interrupted = chaser.interrupted()};
    curves.firstReads = measureFirstReads(chaser);
    constexpr std::uint32_t strideWithNoLine = 32;
    curves.stride = firstLineOf(curves.firstReads).value_or(strideWithNoLine);

    curves.latency = {measureLatency(chaser, ChaseSpace::Constant, curves.stride),
                      measureLatency(chaser, ChaseSpace::Global, curves.stride),
                      measureLatency(chaser, ChaseSpace::Shared, curves.stride)};
    sharpenEdges(chaser, curves.latency.constant, curves.stride);
    curves.divergence = {measureDivergence(chaser, ChaseSpace::Constant), measureDivergence(chaser, ChaseSpace::Global),
                         measureDivergence(chaser, ChaseSpace::Shared)};

    if (const std::optional<FirstLevel> level = firstLevelOf(levelsOf(curves))) {
        curves.conflicts = measureConflicts(chaser, *level);
        if (const std::optional<int> ways = waysOf(curves.conflicts, *level))
            curves.patterns = measurePatterns(chaser, *level, *ways);
    }
    curves.interrupted = std::max(curves.interrupted, chaser.interrupted());
    return curves;
}

} // namespace cuatlas

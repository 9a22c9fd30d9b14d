#include "core/device/cache_levels.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

namespace cuatlas {
namespace {

/// A plateau stays within this share of its first point...
constexpr double flatness = 0.03;
/// ...while the working set grows by this factor.
constexpr double leastPlateauSpan = 1.4;
/// One level is at least this many times as slow as the one before.
constexpr double leastStep = 1.2;

std::vector<double> cyclesOf(std::span<const CurvePoint> points)
{
    std::vector<double> cycles;
    for (const CurvePoint& point : points)
        cycles.push_back(point.timing.cycles);
    return cycles;
}

Plateau plateauOver(const Curve& latency, std::size_t first, std::size_t end)
{
    // The later points may already be on the slope, where the curve is measured most densely.
    const auto body = std::span(latency).subspan(first, std::max<std::size_t>((end - first) / 2, 3));
    const double level = medianOf(cyclesOf(body));
    Plateau plateau{.timing = {level, level, level}, .last = first};
    std::vector<double> scatter;
    for (const CurvePoint& point : body) {
        scatter.push_back(point.timing.high - point.timing.low);
        plateau.timing.low = std::min(plateau.timing.low, point.timing.low);
        plateau.timing.high = std::max(plateau.timing.high, point.timing.high);
    }
    plateau.noise = std::max(0.05, medianOf(scatter));
    for (std::size_t i = first; i < end; ++i)
        if (latency[i].timing.cycles <= level + plateau.noise)
            plateau.last = i;
    return plateau;
}

/// The distance between the reads slower than `threshold`, where nearly all agree on one power of two.
std::optional<std::uint32_t> periodAbove(const Curve& firstReads, double threshold)
{
    std::vector<double> gaps;
    std::optional<std::uint32_t> previous;
    for (const CurvePoint& read : firstReads) {
        if (read.timing.cycles <= threshold)
            continue;
        if (previous)
            gaps.push_back(read.x - *previous);
        previous = read.x;
    }
    if (gaps.size() < 3)
        return std::nullopt;
    const auto period = std::uint32_t(medianOf(gaps));
    const bool regular = double(std::ranges::count(gaps, double(period))) >= 0.8 * double(gaps.size());
    constexpr std::uint32_t shortestLine = 16;
    return regular && std::has_single_bit(period) && period >= shortestLine ? std::optional(period) : std::nullopt;
}

/// Even with the shortest line, half of the first reads are hits.
double hitAmong(const Curve& firstReads)
{
    std::vector<double> cycles = cyclesOf(firstReads);
    std::ranges::sort(cycles);
    return cycles[cycles.size() / 4];
}

/// The first reads, less what timing each one alone adds.
Curve withoutOverhead(Curve firstReads, double hitCycles)
{
    const double overhead = hitAmong(firstReads) - hitCycles;
    for (CurvePoint& read : firstReads)
        read.timing = {read.timing.cycles - overhead, read.timing.low - overhead, read.timing.high - overhead};
    return firstReads;
}

/// What the latency curve would read if no level kept anything from one round to the next.
double coldAverage(const Curve& firstReads, std::uint32_t stride)
{
    double sum = 0;
    int count = 0;
    for (const CurvePoint& read : firstReads) {
        if (read.x % stride == 0) {
            sum += read.timing.cycles;
            ++count;
        }
    }
    return sum / std::max(count, 1);
}

std::optional<Timing> missAbove(const Curve& firstReads, double threshold)
{
    std::vector<double> cycles = cyclesOf(firstReads);
    std::erase_if(cycles, [&](double value) { return value <= threshold; });
    if (cycles.size() < 3)
        return std::nullopt;
    return Timing{medianOf(cycles), std::ranges::min(cycles), std::ranges::max(cycles)};
}

/// Where the level before has a line longer than the stride, only some reads reach this one.
Timing undiluted(const Timing& plateau, const CacheLevel& before, std::uint32_t stride)
{
    const double readsPerLine = std::max(1.0, double(before.line.value_or(stride)) / stride);
    const auto scaled = [&](double cycles) { return before.hit.cycles + (cycles - before.hit.cycles) * readsPerLine; };
    return {scaled(plateau.cycles), scaled(plateau.low), scaled(plateau.high)};
}

/// The edge counts only if it is one stride wide, nothing after it comes back down, and one miss in a round would
/// stand out from the noise.
std::optional<Bytes> sizeAt(const CacheCurves& curves, const Plateau& plateau, double missPenalty)
{
    const Curve& latency = curves.latency.constant;
    const std::uint32_t size = latency[plateau.last].x;
    const auto after = std::span(latency).subspan(plateau.last + 1);
    const bool sharp = !after.empty() && after.front().x - size <= curves.stride;
    const bool staysUp = std::ranges::all_of(
        after, [&](const CurvePoint& point) { return point.timing.cycles > plateau.timing.cycles + plateau.noise; });
    const bool resolved = plateau.noise < missPenalty * curves.stride / size;
    return sharp && staysUp && resolved ? std::optional<Bytes>(size) : std::nullopt;
}

} // namespace

double medianOf(std::vector<double> values)
{
    std::ranges::sort(values);
    return values[values.size() / 2];
}

std::vector<Plateau> plateausOf(const Curve& latency)
{
    std::vector<Plateau> plateaus;
    for (std::size_t first = 0; first < latency.size();) {
        const double level = latency[first].timing.cycles;
        std::size_t end = first + 1;
        while (end < latency.size() && std::abs(latency[end].timing.cycles - level) <= flatness * level)
            ++end;
        if (end - first < 3 || latency[end - 1].x < leastPlateauSpan * latency[first].x) {
            ++first;
            continue;
        }
        const Plateau plateau = plateauOver(latency, first, end);
        // A slope that flattens slowly gives several at nearly one height, and the last is the truest.
        if (!plateaus.empty() && plateau.timing.cycles < leastStep * plateaus.back().timing.cycles)
            plateaus.pop_back();
        plateaus.push_back(plateau);
        first = end;
    }
    return plateaus;
}

std::optional<std::uint32_t> firstLineOf(const Curve& firstReads)
{
    return firstReads.empty() ? std::nullopt : periodAbove(firstReads, leastStep * hitAmong(firstReads));
}

CacheShape levelsOf(const CacheCurves& curves)
{
    const Curve& latency = curves.latency.constant;
    const std::vector<Plateau> plateaus = plateausOf(latency);
    // A curve that does not start level has a level too small to see, and the others could not be numbered.
    if (plateaus.empty() || !firstLineOf(curves.firstReads) || curves.stride == 0 ||
        latency.front().timing.cycles * leastStep < plateaus.front().timing.cycles)
        return {};

    const Curve firstReads = withoutOverhead(curves.firstReads, plateaus.front().timing.cycles);
    const double cold = coldAverage(firstReads, curves.stride);
    CacheShape shape;
    for (std::size_t i = 0; i < plateaus.size(); ++i) {
        const Plateau& plateau = plateaus[i];
        CacheLevel level{.hit =
                             i == 0 ? plateau.timing : undiluted(plateau.timing, shape.levels.back(), curves.stride)};
        const double slower = leastStep * level.hit.cycles;
        level.line = periodAbove(firstReads, slower);
        // A plateau with nothing slower behind it is memory, not a cache.
        if (!level.line && plateau.timing.cycles * leastStep > cold)
            break;
        shape.miss = missAbove(firstReads, slower);
        level.holdsAll = plateau.last + 1 == latency.size();
        if (shape.miss)
            level.size = sizeAt(curves, plateau, shape.miss->cycles - level.hit.cycles);
        shape.levels.push_back(level);
    }
    return shape;
}

} // namespace cuatlas

#include "core/device/cache_sets.h"

#include "core/device/kernel_contract.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace cuatlas {
namespace {

struct Capacity {
    std::uint32_t addresses = 0;
    /// One more was seen not to fit.
    bool exact = false;
};

Capacity capacityOf(const Curve& curve, const FirstLevel& level)
{
    Capacity capacity;
    for (const CurvePoint& point : curve) {
        if (!level.holds(point))
            return {capacity.addresses, point.x == capacity.addresses + 1};
        capacity.addresses = point.x;
    }
    return capacity;
}

double simulatedMissRate(const std::vector<std::uint32_t>& lines, std::size_t ways, Replacement policy)
{
    // The next line to go is first.
    std::vector<std::uint32_t> set;
    int misses = 0;
    for (std::size_t read = 0; read < 2 * kernels::chaseReads; ++read) {
        const std::uint32_t line = lines[read % lines.size()];
        const auto held = std::ranges::find(set, line);
        if (held == set.end()) {
            misses += read >= kernels::chaseReads ? 1 : 0;
            if (set.size() == ways)
                set.erase(set.begin());
            set.push_back(line);
        } else if (policy == Replacement::Lru) {
            std::rotate(held, held + 1, set.end());
        }
    }
    return double(misses) / kernels::chaseReads;
}

} // namespace

std::optional<FirstLevel> firstLevelOf(const CacheShape& shape)
{
    if (shape.levels.empty() || !shape.levels.front().size || !shape.levels.front().line || !shape.miss)
        return std::nullopt;
    const CacheLevel& first = shape.levels.front();
    const double next = shape.levels.size() > 1 ? shape.levels[1].hit.cycles : shape.miss->cycles;
    return FirstLevel{std::uint32_t(*first.size), std::uint32_t(*first.line), first.hit.cycles,
                      next - first.hit.cycles};
}

std::optional<int> waysOf(const std::vector<ConflictCurve>& conflicts, const FirstLevel& level)
{
    // Where a set is picked by the address's low bits, doubling the stride halves the sets in use until only one is
    // left. From there on, as many addresses fit as there are ways.
    std::uint32_t ways = 0;
    for (const ConflictCurve& conflict : conflicts) {
        const Capacity capacity = capacityOf(conflict.curve, level);
        if (capacity.exact && Bytes(capacity.addresses) * conflict.stride > level.size)
            ways = capacity.addresses;
    }
    if (ways == 0 || level.size % (Bytes(ways) * level.line) != 0 || !std::has_single_bit(level.size / ways))
        return std::nullopt;
    const bool explained = std::ranges::all_of(conflicts, [&](const ConflictCurve& conflict) {
        const Capacity capacity = capacityOf(conflict.curve, level);
        const std::uint32_t expected = std::max(ways, level.size / std::max(conflict.stride, 1U));
        return capacity.exact ? capacity.addresses == expected : capacity.addresses <= expected;
    });
    return explained ? std::optional<int>(ways) : std::nullopt;
}

Replacement replacementOf(const std::vector<ReusePattern>& patterns, const FirstLevel& level, int ways)
{
    const auto isSteady = [&](const ReusePattern& pattern) {
        return !pattern.lines.empty() && pattern.timing.high - pattern.timing.low < 0.1 * level.penalty;
    };
    if (patterns.empty() || !std::ranges::all_of(patterns, isSteady))
        return Replacement::NotDetermined;

    const auto explains = [&](Replacement policy) {
        return std::ranges::all_of(patterns, [&](const ReusePattern& pattern) {
            const double seen = (pattern.timing.cycles - level.hit) / level.penalty;
            const double halfAMissARound = 0.5 / double(pattern.lines.size());
            return std::abs(seen - simulatedMissRate(pattern.lines, ways, policy)) < halfAMissARound;
        });
    };
    const bool lru = explains(Replacement::Lru);
    const bool fifo = explains(Replacement::Fifo);
    if (lru == fifo)
        return lru ? Replacement::NotDetermined : Replacement::Neither;
    return lru ? Replacement::Lru : Replacement::Fifo;
}

} // namespace cuatlas

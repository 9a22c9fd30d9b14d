#include "core/analysis/findings/moves.h"

#include "core/model/symbols.h"

#include <algorithm>

namespace cuatlas {
namespace {

/// Twice the nearest constant cache of every GPU that has been measured.
constexpr Bytes outgrowsCache = 4096;

MoveEffect effectOf(const ConstantRead& read, Bytes size)
{
    if (read.index == ReadIndex::PerThread && size >= smallestScattered)
        return read.inLoop ? MoveEffect::ScatteredInLoop : MoveEffect::Scattered;
    if (read.index == ReadIndex::Unknown)
        return MoveEffect::Unknown;
    // A fixed read is an operand that costs no load, and the compiler often lifts it out of its loop.
    if (read.index == ReadIndex::Fixed)
        return read.inLoop ? MoveEffect::FixedInLoop : MoveEffect::Fixed;
    if (!read.inLoop)
        return MoveEffect::Indifferent;
    return size > outgrowsCache ? MoveEffect::Swept : MoveEffect::CachedInLoop;
}

} // namespace

FieldPath partReadBy(const ConstantRead& read, const Allocation& variable)
{
    const FieldPath array = arrayAt(variable.provenance().shape, read.offset);
    return array.field != nullptr ? array : FieldPath{.total = variable.size};
}

MoveEffect moveEffectOf(const Declared& table)
{
    // What happens in a loop outweighs the rest, and a gain outweighs a loss.
    constexpr MoveEffect byWeight[]{MoveEffect::ScatteredInLoop, MoveEffect::Swept,       MoveEffect::CachedInLoop,
                                    MoveEffect::Scattered,       MoveEffect::FixedInLoop, MoveEffect::Unknown,
                                    MoveEffect::Fixed,           MoveEffect::Indifferent, MoveEffect::Unread};
    const MoveEffect* weightiest = std::end(byWeight) - 1;
    const auto weigh = [&](MoveEffect effect) {
        weightiest = std::min(weightiest, std::ranges::find(byWeight, effect));
    };
    for (const Allocation* copy : table.copies) {
        const Provenance& known = copy->provenance();
        if (known.reads.empty() && !(known.readBy && known.readBy->empty()) && known.spareOf.empty())
            weigh(MoveEffect::Unknown);
        for (const ConstantRead& read : known.reads)
            weigh(effectOf(read, partReadBy(read, *copy).total));
    }
    return *weightiest;
}

bool canMove(const Declared& table)
{
    return std::ranges::none_of(table.copies, [](const Allocation* copy) {
        return copy->provenance().inLibrary || copy->provenance().mustStayConstant;
    });
}

std::string moveEffectText(const Declared& table, const std::string& name)
{
    switch (moveEffectOf(table)) {
    case MoveEffect::ScatteredInLoop:
    case MoveEffect::Scattered:
        return name + " is read at each thread's own index, so that is likely to be faster.";
    case MoveEffect::Swept:
        return name + " is read in a loop and outgrows the constant cache, so that may well be faster.";
    case MoveEffect::Indifferent:
        return name + " is read in no loop, so speed is likely to stay about the same.";
    case MoveEffect::Fixed:
        return name + " is read at fixed indices, so speed is likely to stay about the same.";
    case MoveEffect::FixedInLoop:
    case MoveEffect::CachedInLoop:
        return name + " is read in a loop at one index for the whole warp, so that may be slower.";
    case MoveEffect::Unread:
    case MoveEffect::Unknown:
        break;
    }
    return {};
}

} // namespace cuatlas

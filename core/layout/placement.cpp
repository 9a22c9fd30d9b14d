#include "core/layout/placement.h"

#include "core/model/symbols.h"

#include <algorithm>
#include <tuple>

namespace cuatlas {

void Placement::append(Allocation allocation)
{
    allocation.offset = alignUp(end, allocation.alignment);
    end = allocation.end();
    alignment = std::max<Bytes>(alignment, allocation.alignment);
    allocations.push_back(std::move(allocation));
}

void Placement::roundUp(Bytes multiple)
{
    if (const Bytes padding = alignUp(end, multiple) - end; padding > 0)
        append({.kind = AllocationKind::Padding, .origin = Origin::Toolchain, .size = padding});
}

bool packsConstants(ToolkitVersion toolkit)
{
    // The rule changed somewhere between 12.2 and 12.9. A release in between is given that of the nearer one.
    return toolkit == 0 || toolkit >= 125;
}

bool repackingIsKnown(ToolkitVersion toolkit)
{
    return toolkit == 0 || toolkit >= 129;
}

Placement repacked(std::vector<Allocation> variables)
{
    for (Allocation& variable : variables)
        variable.alignment = std::uint32_t(std::min<Bytes>(variable.size, 8));
    std::ranges::stable_sort(variables, {}, [](const Allocation& variable) {
        const Linkage linkage = variable.provenance().linkage;
        const bool last = linkage == Linkage::Internal || linkage == Linkage::Weak;
        return std::tuple(last, last ? 0 : -int(variable.alignment), variable.size);
    });
    Placement placement;
    for (Allocation& variable : variables)
        placement.append(std::move(variable));
    return placement;
}

Allocation spareCopyOf(const Allocation& variable)
{
    Allocation spare = describedAllocation(AllocationKind::Padding, variable.offset, variable.size,
                                           "spare copy of " + shortName(variable.symbol));
    spare.editProvenance().spareOf = shortName(variable.symbol);
    spare.alignment = variable.alignment;
    return spare;
}

} // namespace cuatlas

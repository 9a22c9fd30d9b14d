#include "core/layout/link_sections.h"

#include "core/model/symbols.h"

#include <algorithm>

namespace cuatlas {
namespace {

bool isPerFile(const Allocation& variable)
{
    return variable.provenance().linkage == Linkage::Internal || variable.provenance().linkage == Linkage::Weak;
}

Allocation spareCopyOf(const Allocation& variable)
{
    std::string name = shortName(variable.symbol);
    Allocation spare =
        describedAllocation(AllocationKind::Padding, variable.offset, variable.size, "spare copy of " + name);
    spare.alignment = variable.alignment;
    spare.origin = variable.origin == Origin::DeviceRuntime ? variable.origin : spare.origin;
    spare.editProvenance().spareOf = std::move(name);
    spare.editProvenance().object = variable.provenance().object;
    return spare;
}

/// It goes by the variables' linkage, and ignores their alignment.
Region repacked(std::optional<Arch> arch, std::vector<Allocation> variables)
{
    for (Allocation& variable : variables)
        variable.alignment = std::uint32_t(std::min<Bytes>(variable.size, 8));
    std::ranges::stable_sort(variables, {}, [](const Allocation& variable) {
        const bool last = isPerFile(variable);
        return std::tuple(last, last ? 0 : -int(variable.alignment), variable.size);
    });
    // How nvlink orders variables of one size is not known.
    const bool hasTies = std::ranges::adjacent_find(variables, {}, &Allocation::size) != variables.end();
    Placement placement;
    for (Allocation& variable : variables)
        placement.append(std::move(variable));
    Region bank = constantBank(arch, userBankNumber(arch), placement.end, std::move(placement.allocations));
    for (Allocation& allocation : bank.allocations)
        allocation.alignment = 0;
    bank.offsetsKnown = !hasTies;
    return bank;
}

} // namespace

Placement joinSections(const std::vector<Section>& sections)
{
    Placement joined;
    std::set<std::string_view> weakSeen;
    for (const Section& section : sections) {
        if (section.size == 0)
            continue;
        joined.roundUp(section.alignment);
        for (const Allocation& original : section.allocations) {
            const bool spare =
                original.provenance().linkage == Linkage::Weak && !weakSeen.insert(original.symbol).second;
            joined.allocations.push_back(spare ? spareCopyOf(original) : original);
            joined.allocations.back().offset += joined.end;
        }
        joined.end += section.size;
    }
    return joined;
}

LinkedBank linkBank(const Module& link, const std::vector<Section>& sections, const LinkUses& uses,
                    std::optional<bool> crashed)
{
    using Way = LinkedBank::Way;
    Placement joined = joinSections(sections);
    LinkedBank linked{constantBank(link.arch, userBankNumber(link.arch), joined.end, joined.allocations), Way::Joined,
                      joined.end};
    if (!linked.bank.overflows())
        return linked;

    std::vector<Allocation>& kept = joined.allocations;
    std::erase_if(kept, [&](const Allocation& each) {
        return each.symbol.empty() || uses.unusedConstants.contains(each.symbol);
    });
    if (link.toolkit != 0 && link.toolkit < 129) {
        linked.way = Way::UnknownRepacking;
        linked.bank.certainty = Certainty::Approximate;
    } else if (crashed.value_or(uses.dropsUnused && std::ranges::any_of(kept, isPerFile))) {
        // Where it may drop what is unused, the repacking dies on any static, template or inline constant that stays.
        linked.way = Way::CrashedRepacking;
    } else {
        linked.way = Way::Repacked;
        linked.bank = repacked(link.arch, std::move(kept));
    }
    return linked;
}

} // namespace cuatlas

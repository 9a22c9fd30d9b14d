#include "core/layout/shared_layout.h"

#include "core/base/limits.h"
#include "core/model/reach.h"

#include <algorithm>
#include <set>
#include <utility>

namespace cuatlas {
namespace {

using Kind = Symbol::Kind;

/// A kernel that has a shared section has the driver's reserved bytes at its start.
Region afterReserved(Placement placement, bool hasDynamicSection, const CompileMode& mode)
{
    const Bytes reserved = placement.end > 0 || hasDynamicSection ? reservedSharedInCubin(mode.arch) : 0;
    for (Allocation& allocation : placement.allocations)
        allocation.offset += reserved;
    return sharedMemory(reserved + placement.end, reserved, staticSharedLimit(mode.arch, mode.toolkit),
                        std::move(placement.allocations));
}

} // namespace

bool kernelsStandAlone(const CompileMode& mode)
{
    return !mode.relocatable && !mode.debug;
}

Region sharedMemoryAlone(std::vector<Allocation> variables, Bytes dynamicAlignment, const CompileMode& mode)
{
    Placement placement = placeInOrder(std::move(variables), SectionOrder::Kept);
    placement.roundUp(dynamicAlignment);
    return afterReserved(std::move(placement), dynamicAlignment != 0, mode);
}

SharedLayout::SharedLayout(const SymbolGraph& graph, const std::vector<SymbolIndex>& kernels, const CompileMode& mode)
    : m_graph(graph), m_mode(mode)
{

    for (SymbolIndex index = 0; index < graph.size(); ++index) {
        if (graph[index].kind == Kind::DynamicShared)
            m_dynamicAlignment = std::max<Bytes>({m_dynamicAlignment, leastDynamicAlignment, graph[index].alignment});
        if (graph[index].kind == Kind::Shared && graph[index].owner)
            m_declaredIn.emplace(*graph[index].owner, index);
    }
    const auto isDynamic = [&](SymbolIndex index) { return graph[index].kind == Kind::DynamicShared; };
    Reach reach(graph, [&](SymbolIndex index) {
        return graph[index].kind == Kind::Shared || isDynamic(index) || m_declaredIn.contains(index) ||
               std::ranges::any_of(graph[index].refers, isDynamic);
    });
    std::size_t uses = 0;
    for (const SymbolIndex kernel : kernels) {
        uses += (m_reached[kernel] = reach.from(kernel)).size() - 1;
        requireAtMost(uses, mostSymbols, "uses of shared memory by one module's kernels");
    }
    if (!kernelsStandAlone(mode)) {
        placeCommonVariables(kernels);
        placeDynamicArrays(kernels);
    }
}

bool SharedLayout::usesDynamic(SymbolIndex kernel) const
{
    return std::ranges::any_of(m_reached.at(kernel),
                               [&](SymbolIndex index) { return m_graph[index].kind == Kind::DynamicShared; });
}

std::vector<Allocation> SharedLayout::variablesOf(SymbolIndex kernel) const
{
    enum Group { Exported, Own, FileScope, Callees, NeverNamed };
    std::set<std::tuple<Group, SymbolIndex, SymbolIndex>> order;
    const std::vector<SymbolIndex>& reached = m_reached.at(kernel);
    for (const SymbolIndex index : reached) {
        const Symbol& symbol = m_graph[index];
        if (symbol.kind == Kind::Shared && symbol.owner)
            order.emplace(symbol.owner == kernel ? Own : Callees, *symbol.owner, index);
        else if (symbol.kind == Kind::Shared)
            order.emplace(symbol.binding == Binding::Local ? FileScope : Exported, 0, index);
        for (auto [entry, end] = m_declaredIn.equal_range(index); entry != end; ++entry)
            if (!std::ranges::binary_search(reached, entry->second))
                order.emplace(NeverNamed, 0, entry->second);
    }
    std::vector<Allocation> variables;
    variables.reserve(order.size());
    for (const auto& [group, owner, index] : order)
        variables.push_back(allocationOf(m_graph[index], 0));
    return variables;
}

void SharedLayout::placeCommonVariables(const std::vector<SymbolIndex>& kernels)
{
    std::map<SymbolIndex, std::set<SymbolIndex>> users;
    for (const SymbolIndex kernel : kernels)
        for (const SymbolIndex index : m_reached.at(kernel))
            if (m_graph[index].kind == Kind::Shared)
                users[index].insert(kernel);
    // A variable that only dropped code names still takes a place, unless it is a dropped kernel's own.
    for (const Symbol& user : m_graph) {
        for (const SymbolIndex index : user.refers) {
            const std::optional<SymbolIndex> owner = m_graph[index].owner;
            if (m_graph[index].kind == Kind::Shared && (!owner || m_graph[*owner].kind != Kind::Kernel))
                users.try_emplace(index);
        }
    }
    std::erase_if(users, [](const auto& entry) { return entry.second.size() == 1; });

    // Variables that no kernel uses together overlay each other in one slot. The largest are given slots first.
    struct Slot {
        std::set<SymbolIndex> kernels;
        std::vector<SymbolIndex> variables;
        Bytes size = 0;
        Bytes alignment = 1;
    };
    std::vector<SymbolIndex> order;
    order.reserve(users.size());
    for (const auto& [index, itsUsers] : users)
        order.push_back(index);
    std::ranges::stable_sort(order, std::greater(), [&](SymbolIndex index) { return m_graph[index].size; });

    const auto sizeOf = [&](SymbolIndex index) { return m_graph[index].size; };
    m_commonOrderKnown = std::ranges::adjacent_find(order, {}, sizeOf) == order.end();

    std::vector<Slot> slots;
    for (const SymbolIndex index : order) {
        const std::set<SymbolIndex>& itsUsers = users[index];
        auto slot = std::ranges::find_if(slots, [&](const Slot& candidate) {
            return std::ranges::none_of(itsUsers, [&](SymbolIndex user) { return candidate.kernels.contains(user); });
        });
        if (slot == slots.end())
            slot = slots.emplace(slot);
        slot->kernels.insert(itsUsers.begin(), itsUsers.end());
        slot->variables.push_back(index);
        slot->size = std::max(slot->size, m_graph[index].size);
        slot->alignment = std::max<Bytes>(slot->alignment, m_graph[index].alignment);
    }
    Bytes end = 0;
    for (const Slot& slot : slots) {
        end = alignUp(end, slot.alignment);
        for (const SymbolIndex index : slot.variables)
            m_commonOffsets[index] = end;
        end += slot.size;
    }
}

Placement SharedLayout::placeAfterCommon(SymbolIndex kernel) const
{
    std::vector<SymbolIndex> own;
    std::map<Bytes, SymbolIndex> common;
    for (const SymbolIndex index : m_reached.at(kernel)) {
        if (const auto offset = m_commonOffsets.find(index); offset != m_commonOffsets.end())
            common.emplace(offset->second, index);
        else if (m_graph[index].kind == Kind::Shared)
            own.push_back(index);
    }
    Placement placement;
    for (const auto& [offset, index] : common) {
        if (offset > alignUp(placement.end, m_graph[index].alignment))
            placement.append(describedAllocation(AllocationKind::Padding, 0, offset - placement.end,
                                                 "room for other kernels' variables"));
        placement.append(allocationOf(m_graph[index], 0));
    }
    appendAll(placement, m_graph, sortedForPacking(m_graph, own));
    return placement;
}

void SharedLayout::placeDynamicArrays(const std::vector<SymbolIndex>& kernels)
{
    // A dynamic array has one address with -G, and otherwise one in each function that names it. Kernels that meet
    // there all start it after the largest one's static memory.
    std::map<SymbolIndex, std::vector<SymbolIndex>> meetings;
    for (const SymbolIndex kernel : kernels) {
        for (const SymbolIndex index : m_reached.at(kernel)) {
            const auto isDynamic = [&](SymbolIndex symbol) { return m_graph[symbol].kind == Kind::DynamicShared; };
            if (m_mode.debug ? isDynamic(index) : std::ranges::any_of(m_graph[index].refers, isDynamic))
                meetings[index].push_back(kernel);
        }
        if (usesDynamic(kernel))
            m_dynamicStart[kernel] = alignUp(placeAfterCommon(kernel).end, m_dynamicAlignment);
    }
    for (bool moved = true; std::exchange(moved, false);) {
        for (const auto& [place, met] : meetings) {
            Bytes start = 0;
            for (const SymbolIndex kernel : met)
                start = std::max(start, m_dynamicStart[kernel]);
            for (const SymbolIndex kernel : met)
                moved |= std::exchange(m_dynamicStart[kernel], start) != start;
        }
    }
}

Region SharedLayout::regionOf(SymbolIndex kernel) const
{
    if (kernelsStandAlone(m_mode))
        return sharedMemoryAlone(variablesOf(kernel), m_dynamicAlignment, m_mode);
    Placement placement = placeAfterCommon(kernel);
    if (const auto start = m_dynamicStart.find(kernel); start != m_dynamicStart.end() && start->second > placement.end)
        placement.append(describedAllocation(AllocationKind::Padding, 0, start->second - placement.end,
                                             "padding up to the dynamic array"));
    // In optimised code, one dynamic array gives every kernel of the module its reserved bytes.
    const bool hasDynamicSection = m_mode.debug ? usesDynamic(kernel) : m_dynamicAlignment != 0;
    const bool isEmpty = placement.end == 0;
    Region region = afterReserved(std::move(placement), hasDynamicSection, m_mode);
    const auto isCommon = [&](SymbolIndex index) { return m_commonOffsets.contains(index); };
    if (!m_commonOrderKnown && (usesDynamic(kernel) || std::ranges::any_of(m_reached.at(kernel), isCommon))) {
        region.certainty = Certainty::Approximate;
        region.offsetsKnown = false;
    }
    // Whether nvlink gives them to a kernel that has no shared memory at all follows no rule that we know.
    if (m_mode.relocatable && m_dynamicAlignment != 0 && reservedSharedInCubin(m_mode.arch) > 0 && isEmpty &&
        !usesDynamic(kernel))
        region.certainty = Certainty::Approximate;
    return region;
}

bool nameSharedMemory(Region& actual, const Region& predicted)
{
    if (actual.used != predicted.used)
        return false;
    actual.allocations = predicted.allocations;
    actual.offsetsKnown = predicted.offsetsKnown;
    return true;
}

void listSharedVariables(Region& actual, const Region& predicted)
{
    Placement packed;
    for (Allocation allocation : predicted.allocations) {
        allocation.alignment = 0;
        if (allocation.kind != AllocationKind::Padding)
            packed.append(std::move(allocation));
    }
    if (packed.end > actual.used || predicted.reserved() != actual.reserved())
        return;
    actual.allocations = coverExactly(std::move(packed.allocations), actual.used);
    actual.offsetsKnown = false;
}

} // namespace cuatlas

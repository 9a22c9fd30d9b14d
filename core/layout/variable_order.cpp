#include "core/layout/variable_order.h"

#include <algorithm>

namespace cuatlas {

void appendAll(Placement& placement, const SymbolGraph& graph, const std::vector<SymbolIndex>& order)
{
    for (const SymbolIndex index : order)
        placement.append(allocationOf(graph[index], 0));
}

std::vector<SymbolIndex> sortedForPacking(const SymbolGraph& graph, const std::vector<SymbolIndex>& variables)
{
    if (variables.empty())
        return {};
    if (variables.size() == 1)
        return {variables.front()};
    // The tools deal a linked list into two by pushing at the front, which reverses each half.
    std::vector<SymbolIndex> halves[2];
    for (std::size_t i = variables.size(); i-- > 0;)
        halves[i % 2].push_back(variables[i]);
    std::vector<SymbolIndex> sorted(variables.size());
    std::ranges::merge(sortedForPacking(graph, halves[0]), sortedForPacking(graph, halves[1]), sorted.begin(),
                       [&](SymbolIndex a, SymbolIndex b) { return packsBefore(graph[a], graph[b]); });
    return sorted;
}

Placement placeVariables(const SymbolGraph& graph, Symbol::Kind kind, const CompileMode& mode)
{
    std::vector<SymbolIndex> order;
    for (SymbolIndex index = 0; index < graph.size(); ++index)
        if (graph[index].kind == kind)
            order.push_back(index);
    std::stable_partition(order.begin(), order.end(),
                          [&](SymbolIndex index) { return graph[index].binding != Binding::Local; });

    const SectionOrder rule = orderOf(kind == Symbol::Kind::Constant ? Space::Constant : Space::Global, mode);
    if (rule == SectionOrder::Packed)
        order = sortedForPacking(graph, order);
    else if (rule == SectionOrder::Reversed)
        std::ranges::reverse(order);

    Placement placement;
    appendAll(placement, graph, order);
    return placement;
}

Placement placeInOrder(std::vector<Allocation> declared, SectionOrder order)
{
    if (order == SectionOrder::Packed)
        std::ranges::stable_sort(declared, packsBefore<Allocation>);
    else if (order == SectionOrder::Reversed)
        std::ranges::reverse(declared);
    Placement placement;
    for (Allocation& variable : declared)
        placement.append(std::move(variable));
    return placement;
}

SectionOrder orderOf(Space space, const CompileMode& mode)
{
    if (space == Space::Global)
        return SectionOrder::Packed;
    if (!mode.relocatable && !mode.debug)
        return SectionOrder::Kept;
    // The rule changed somewhere between 12.2 and 12.9. A release in between is given that of the nearer one.
    return mode.toolkit == 0 || mode.toolkit >= 125 ? SectionOrder::Packed : SectionOrder::Reversed;
}

bool bankRuleIsKnown(const CompileMode& mode, Bytes size)
{
    // With -G, ptxas 12.2 repacks an overfull bank.
    if (mode.toolkit == 122)
        return !mode.debug || mode.relocatable || size <= constantBankLimit;
    return (!mode.debug && !mode.relocatable) || mode.toolkit == 0 || mode.toolkit >= 129;
}

Linkage linkageOf(Binding binding)
{
    if (binding == Binding::Weak)
        return Linkage::Weak;
    return binding == Binding::Global ? Linkage::External : Linkage::Internal;
}

} // namespace cuatlas

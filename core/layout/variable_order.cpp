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

    const bool reordered = mode.relocatable || mode.debug;
    if (kind != Symbol::Kind::Constant || (reordered && packsConstants(mode.toolkit)))
        order = sortedForPacking(graph, order);
    else if (reordered)
        std::ranges::reverse(order);

    Placement placement;
    appendAll(placement, graph, order);
    return placement;
}

bool rulesAreKnown(ToolkitVersion toolkit)
{
    return toolkit == 0 || toolkit == 122 || toolkit >= 129;
}

Linkage linkageOf(Binding binding)
{
    if (binding == Binding::Weak)
        return Linkage::Weak;
    return binding == Binding::Global ? Linkage::External : Linkage::Internal;
}

} // namespace cuatlas

#include "core/model/symbol_graph.h"

#include "core/model/symbols.h"

#include <algorithm>
#include <unordered_set>

namespace cuatlas {
namespace {

/// Peels off the functions whose callees have all been peeled off. What stays is on a cycle or leads to one.
std::vector<bool> leadsToCycle(const SymbolGraph& graph)
{
    std::vector<std::vector<SymbolIndex>> callers(graph.size());
    std::vector<std::size_t> openCalls(graph.size());
    std::vector<SymbolIndex> ready;
    for (SymbolIndex index = 0; index < graph.size(); ++index) {
        openCalls[index] = graph[index].calls.size();
        for (const SymbolIndex callee : graph[index].calls)
            callers[callee].push_back(index);
        if (openCalls[index] == 0)
            ready.push_back(index);
    }
    std::vector<bool> stays(graph.size(), true);
    while (!ready.empty()) {
        const SymbolIndex index = ready.back();
        ready.pop_back();
        stays[index] = false;
        for (const SymbolIndex caller : callers[index])
            if (--openCalls[caller] == 0)
                ready.push_back(caller);
    }
    return stays;
}

} // namespace

Reach::Reach(const SymbolGraph& graph) : m_graph(graph), m_recurses(leadsToCycle(graph))
{
    for (const Symbol& symbol : graph)
        for (const SymbolIndex target : symbol.refers)
            if (graph[target].kind == Symbol::Kind::Function)
                m_addressTaken.push_back(target);
}

std::vector<SymbolIndex> Reach::from(SymbolIndex root) const
{
    std::vector<SymbolIndex> reached{root};
    std::unordered_set<SymbolIndex> seen{root};
    const auto add = [&](SymbolIndex index) {
        // A kernel that another one launches runs with its own resources.
        if (m_graph[index].kind != Symbol::Kind::Kernel && seen.insert(index).second)
            reached.push_back(index);
    };
    for (std::size_t next = 0; next < reached.size(); ++next) {
        const Symbol& symbol = m_graph[reached[next]];
        std::ranges::for_each(symbol.calls, add);
        for (const SymbolIndex target : symbol.refers)
            if (!m_graph[target].isCode())
                add(target);
        if (symbol.callsIndirectly)
            std::ranges::for_each(m_addressTaken, add);
    }
    std::ranges::sort(reached);
    return reached;
}

bool Reach::recurses(SymbolIndex root) const
{
    return m_recurses[root];
}

std::optional<SymbolIndex> Reach::recursiveCallee(SymbolIndex root) const
{
    if (!recurses(root))
        return std::nullopt;
    std::unordered_set<SymbolIndex> seen;
    while (seen.insert(root).second)
        root = *std::ranges::find_if(m_graph[root].calls, [&](SymbolIndex callee) { return recurses(callee); });
    return root;
}

Allocation allocationOf(const Symbol& symbol, Bytes offset)
{
    Allocation allocation = symbolAllocation(symbol.name, offset, symbol.size);
    allocation.alignment = symbol.alignment;
    allocation.managed = symbol.managed;
    return allocation;
}

} // namespace cuatlas

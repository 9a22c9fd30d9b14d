#include "core/model/recursion.h"

#include <algorithm>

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

Recursion::Recursion(const SymbolGraph& graph) : m_firstOnCycle(graph.size())
{
    const std::vector<bool> recurses = leadsToCycle(graph);
    std::vector<bool> walked(graph.size());
    std::vector<SymbolIndex> path;
    for (SymbolIndex root = 0; root < graph.size(); ++root) {
        if (!recurses[root] || walked[root])
            continue;
        // Ends on its own track, or on an earlier walk's.
        SymbolIndex end = root;
        for (path.clear(); !walked[end];) {
            walked[end] = true;
            path.push_back(end);
            end = *std::ranges::find_if(graph[end].calls, [&](SymbolIndex callee) { return recurses[callee]; });
        }
        const SymbolIndex entry = m_firstOnCycle[end].value_or(end);
        bool onCycle = false;
        for (const SymbolIndex function : path) {
            onCycle |= function == end;
            m_firstOnCycle[function] = onCycle ? function : entry;
        }
    }
}

} // namespace cuatlas

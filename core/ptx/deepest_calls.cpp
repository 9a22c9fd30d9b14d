#include "core/ptx/deepest_calls.h"

#include "core/model/recursion.h"
#include "core/model/symbols.h"
#include "core/ptx/declarations.h"

#include <algorithm>
#include <span>

namespace cuatlas {
namespace {

struct Depth {
    Bytes bytes = 0;
    std::optional<SymbolIndex> through;
};

/// Only for a function that does not recurse.
const Depth& depthOf(const SymbolGraph& graph, SymbolIndex root, std::unordered_map<SymbolIndex, Depth>& known)
{
    for (std::vector<SymbolIndex> open{root}; !open.empty();) {
        const SymbolIndex function = open.back();
        Depth depth;
        for (const SymbolIndex callee :
             known.contains(function) ? std::span<const SymbolIndex>() : graph[function].calls) {
            if (!known.contains(callee))
                open.push_back(callee);
            else if (known[callee].bytes > depth.bytes)
                depth = {known[callee].bytes, callee};
        }
        if (open.back() == function) {
            known.try_emplace(function, Depth{depth.bytes + graph[function].localBytes, depth.through});
            open.pop_back();
        }
    }
    return known[root];
}

} // namespace

void addDeepestCalls(Module& module, const SymbolGraph& graph)
{
    if (std::ranges::none_of(
            graph, [](const Symbol& symbol) { return symbol.kind == Symbol::Kind::Function && symbol.localBytes > 0; }))
        return;
    const FunctionsByName functions = functionsByName(module);
    const Recursion recursion(graph);
    std::unordered_map<SymbolIndex, Depth> known;
    for (SymbolIndex index = 0; index < graph.size(); ++index) {
        const auto kernel = functions.find(undecorated(graph[index].name));
        if (graph[index].kind != Symbol::Kind::Kernel || kernel == functions.end() || recursion.isReachedFrom(index))
            continue;
        for (auto next = depthOf(graph, index, known).through; next; next = known[*next].through)
            kernel->second->editSource().deepestCalls.push_back(graph[*next].name);
    }
}

} // namespace cuatlas

#include "core/ptx/readers.h"

#include <algorithm>
#include <memory_resource>
#include <unordered_map>
#include <unordered_set>

namespace cuatlas {

void addReaders(Module& module, const SymbolGraph& graph)
{
    std::unordered_set<std::string_view> kernels;
    for (const Function& kernel : module.kernels)
        kernels.insert(kernel.symbol);

    struct Name {
        int definitions = 0;
        std::vector<std::string> readers;
    };
    std::pmr::monotonic_buffer_resource memory;
    std::pmr::unordered_map<std::string_view, Name> names(graph.size(), &memory);
    const Reach reach(graph);
    for (SymbolIndex index = 0; index < graph.size(); ++index) {
        const Symbol& symbol = graph[index];
        names[symbol.name].definitions += int(symbol.kind != Symbol::Kind::Undefined);
        if (symbol.kind == Symbol::Kind::Kernel && kernels.contains(symbol.name))
            for (const SymbolIndex reached : reach.from(index))
                if (!graph[reached].isCode())
                    names[graph[reached].name].readers.push_back(symbol.name);
    }

    for (Region& region : module.regions) {
        for (Allocation& allocation : region.allocations) {
            const auto name = names.find(allocation.symbol);
            // Local symbols of several objects can share a name, and then it is not known which one was read.
            if (allocation.symbol.empty() || name == names.end() || name->second.definitions != 1)
                continue;
            std::vector<std::string>& list = name->second.readers;
            std::ranges::sort(list);
            allocation.editProvenance().readBy = list;
        }
    }
}

} // namespace cuatlas

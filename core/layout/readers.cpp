#include "core/layout/readers.h"

#include "core/base/input_error.h"
#include "core/base/limits.h"
#include "core/model/reach.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory_resource>
#include <unordered_map>
#include <unordered_set>

namespace cuatlas {
namespace {

/// In order of name.
std::vector<SymbolIndex> keptKernels(const Module& module, const SymbolGraph& graph)
{
    std::unordered_set<std::string_view> names;
    for (const Function& kernel : module.kernels)
        names.insert(kernel.symbol);
    std::vector<SymbolIndex> kernels;
    for (SymbolIndex index = 0; index < graph.size(); ++index)
        if (graph[index].kind == Symbol::Kind::Kernel && names.contains(graph[index].name))
            kernels.push_back(index);
    std::ranges::sort(kernels, {}, [&](SymbolIndex index) -> const std::string& { return graph[index].name; });
    return kernels;
}

/// Symbols of one name are one variable, since an object's undefined symbol stands for another's definition.
struct NamedVariable {
    int definitions = 0;
    std::vector<SymbolIndex> readers;
    std::vector<Allocation*> allocations;
};

/// Throws InputError, and then changes nothing.
void addReadersIn(Space space, Module& module, const SymbolGraph& graph, const std::vector<SymbolIndex>& kernels)
{
    std::pmr::monotonic_buffer_resource memory;
    std::pmr::unordered_map<std::string_view, NamedVariable> variables(&memory);
    for (Region& region : module.regions)
        for (Allocation& allocation : region.allocations)
            if (region.space == space && !allocation.symbol.empty())
                variables[allocation.symbol].allocations.push_back(&allocation);
    if (variables.empty())
        return;

    std::vector<NamedVariable*> variableOf(graph.size());
    for (SymbolIndex index = 0; index < graph.size(); ++index) {
        if (const auto found = variables.find(graph[index].name); found != variables.end()) {
            found->second.definitions += int(graph[index].kind != Symbol::Kind::Undefined);
            variableOf[index] = graph[index].isCode() ? nullptr : &found->second;
        }
    }

    Reach reach(graph, [&](SymbolIndex index) { return variableOf[index] != nullptr; });
    Bytes listed = 0;
    for (const SymbolIndex kernel : kernels) {
        for (const SymbolIndex reached : reach.from(kernel)) {
            if (reached == kernel)
                continue;
            variableOf[reached]->readers.push_back(kernel);
            listed += sizeof(std::string) + graph[kernel].name.size();
        }
        requireAtMost(listed, largestReaderLists, "bytes of readers' names");
    }

    for (const auto& [name, variable] : variables) {
        // Local symbols of several objects can share a name, and then it is not known which one was read.
        if (variable.definitions != 1)
            continue;
        for (Allocation* allocation : variable.allocations) {
            std::vector<std::string>& names = allocation->editProvenance().readBy.emplace();
            names.reserve(variable.readers.size());
            for (const SymbolIndex kernel : variable.readers)
                names.push_back(graph[kernel].name);
        }
    }
}

} // namespace

void addReaders(Module& module, const SymbolGraph& graph)
{
    const std::vector<SymbolIndex> kernels = keptKernels(module, graph);
    for (const auto& [space, word] : {std::pair(Space::Constant, "constant"), std::pair(Space::Global, "global")}) {
        try {
            addReadersIn(space, module, graph, kernels);
        } catch (const InputError& error) {
            module.notes.push_back(
                fmt::format("The readers of its {} variables are not known: {}.", word, error.what()));
        }
    }
}

} // namespace cuatlas

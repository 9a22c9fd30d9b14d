#include "core/types/apply_types.h"

#include "core/layout/placement.h"
#include "core/model/symbols.h"
#include "core/ptx/declarations.h"

#include <algorithm>

namespace cuatlas {
namespace {

/// The symbol of what is static holds a hash, which the flags of a compile can change.
template <typename Item>
class BySymbol {
public:
    explicit BySymbol(const std::map<std::string, Item>& items) : m_items(items)
    {
        for (const auto& [symbol, item] : items)
            if (const auto [entry, isNew] = m_byName.try_emplace(demangled(symbol), &item); !isNew)
                entry->second = nullptr;
    }

    const Item* find(const std::string& symbol) const
    {
        if (const auto exact = m_items.find(symbol); exact != m_items.end())
            return &exact->second;
        const auto named = m_byName.find(demangled(symbol));
        return named != m_byName.end() ? named->second : nullptr;
    }

private:
    const std::map<std::string, Item>& m_items;
    std::map<std::string, const Item*> m_byName;
};

/// For a kernel that the front end refused. Its figure is the sum of the parameters' sizes, with no padding between.
void layOutParameters(Region& bank, const std::vector<DebugVariable>& parameters)
{
    Placement placed;
    for (const DebugVariable& parameter : parameters)
        placed.append({.kind = AllocationKind::Parameter, .alignment = 1, .size = parameter.declared.size});
    const Bytes prefix = bank.reserved();
    for (Allocation& parameter : placed.allocations)
        parameter.offset += prefix;
    if (prefix + placed.end != bank.used)
        return;
    bank = parameterBank(bank.used, prefix, *bank.limit - prefix, std::move(placed.allocations));
    bank.offsetsKnown = parameters.size() == 1;
}

/// Those that are recorded, and between them the large structs that only the symbol tells of.
std::vector<DebugVariable> parametersOf(const std::string& symbol, std::vector<DebugVariable> recorded,
                                        const DebugTypes& types)
{
    const std::vector<std::string> named = parameterTypes(symbol);
    for (std::size_t index = 0; index <= recorded.size() && recorded.size() < named.size(); ++index)
        if (const auto large = types.largeStructs.find(named[index]);
            large != types.largeStructs.end() &&
            (index == recorded.size() || recorded[index].declared.size != large->second.declared.size))
            recorded.insert(recorded.begin() + std::ptrdiff_t(index), large->second);
    return recorded;
}

void addParameterTypes(Region& bank, const std::vector<DebugVariable>& parameters, bool wasRefused)
{
    if (wasRefused)
        layOutParameters(bank, parameters);
    // One that has no name has no record either.
    auto next = parameters.begin();
    auto unnamed =
        std::ranges::count(bank.allocations, AllocationKind::Parameter, &Allocation::kind) - std::ssize(parameters);
    for (Allocation& parameter : bank.allocations) {
        if (parameter.kind != AllocationKind::Parameter || next == parameters.end())
            continue;
        if (parameter.provenance().declaredName != next->declared.name && unnamed-- > 0)
            continue;
        if (next->declared.size == parameter.size) {
            Provenance& provenance = parameter.editProvenance();
            if (!next->declared.name.empty())
                provenance.declaredName = next->declared.name.starts_with("__T") ? "" : next->declared.name;
            provenance.type = next->declared.type;
            provenance.shape = next->shape;
        }
        ++next;
    }
}

/// The arrays and structs of a function, and of those that the real compile has inlined into it.
std::vector<Declaration> candidatesIn(SymbolIndex function, const Ptx& debug, const DebugTypes& types,
                                      const std::set<std::string>& notInlined)
{
    std::vector<Declaration> locals;
    std::set<SymbolIndex> seen{function};
    for (std::vector<SymbolIndex> open{function}; !open.empty();) {
        const Symbol& symbol = debug.symbols[open.back()];
        open.pop_back();
        if (const auto records = types.functions.find(symbol.name); records != types.functions.end())
            std::ranges::transform(records->second.locals, std::back_inserter(locals), &DebugVariable::declared);
        for (const SymbolIndex callee : symbol.calls)
            if (seen.insert(callee).second && !notInlined.contains(demangled(debug.symbols[callee].name)))
                open.push_back(callee);
    }
    std::ranges::stable_sort(locals, std::greater(), &Declaration::size);
    return locals;
}

/// The records do not say which of them the optimiser has left in memory. Those that fill the room best are taken.
std::vector<Declaration> bestFitOf(const std::vector<Declaration>& candidates, Bytes room)
{
    constexpr std::size_t mostSums = 2000;
    std::map<Bytes, std::vector<std::size_t>> bySum{{0, {}}};
    for (std::size_t index = 0; index < candidates.size() && !bySum.contains(room); ++index) {
        std::map<Bytes, std::vector<std::size_t>> grown;
        for (const auto& [sum, taken] : bySum)
            if (sum + candidates[index].size <= room)
                (grown[sum + candidates[index].size] = taken).push_back(index);
        bySum.merge(grown);
        while (bySum.size() > mostSums)
            bySum.erase(bySum.begin());
    }
    std::vector<Declaration> best;
    for (const std::size_t index : bySum.rbegin()->second)
        best.push_back(candidates[index]);
    return best;
}

} // namespace

void addTypes(Module& module, const DebugTypes& types)
{
    module.hasTypes |= !types.variables.empty() || !types.functions.empty();
    const BySymbol variables(types.variables);
    for (const auto& [name, allocation] : variablesByName(module)) {
        const DebugVariable* variable = variables.find(allocation->symbol);
        if (variable == nullptr)
            continue;
        Provenance& provenance = allocation->editProvenance();
        if (provenance.file.empty()) {
            provenance.file = variable->declared.file;
            provenance.line = variable->declared.line;
            provenance.type = variable->declared.type;
        }
        if (variable->declared.size == allocation->size)
            provenance.shape = variable->shape;
    }
    const BySymbol functions(types.functions);
    for (const auto& [name, function] : functionsByName(module)) {
        const DebugFunction* records = functions.find(function->symbol);
        if (records == nullptr)
            continue;
        if (function->source().file.empty()) {
            function->editSource().file = records->file;
            function->editSource().line = records->line;
        }
        if (Region* bank = findRegion(function->regions, Role::Parameters))
            addParameterTypes(*bank, parametersOf(function->symbol, records->parameters, types), module.partial);
    }
}

void addLocals(Module& module, const Ptx& real, const Ptx& debug, const DebugTypes& types)
{
    std::map<std::string, SymbolIndex> inDebug;
    for (SymbolIndex index = 0; index < debug.symbols.size(); ++index)
        if (debug.symbols[index].isCode())
            inDebug[demangled(debug.symbols[index].name)] = index;
    std::set<std::string> notInlined;
    std::map<std::string_view, Bytes> localBytes;
    for (const Symbol& symbol : real.symbols)
        if (symbol.isCode()) {
            notInlined.insert(demangled(symbol.name));
            localBytes[symbol.name] = symbol.localBytes;
        }

    for (Function& kernel : module.kernels) {
        std::vector<std::string> chain = kernel.source().deepestCalls;
        chain.push_back(kernel.symbol);
        // ptxas may yet keep an array in registers.
        Bytes stack = std::max(kernel.stack.value_or(0), kernel.frame.value_or(0));
        std::vector<Declaration> locals;
        for (const std::string& symbol : chain) {
            const auto function = inDebug.find(demangled(symbol));
            const Bytes room = std::min(localBytes[symbol], stack);
            if (room == 0 || function == inDebug.end())
                continue;
            for (Declaration& local : bestFitOf(candidatesIn(function->second, debug, types, notInlined), room)) {
                stack -= local.size;
                locals.push_back(std::move(local));
            }
        }
        std::ranges::stable_sort(locals, std::greater(), &Declaration::size);
        if (!locals.empty())
            kernel.editSource().locals = std::move(locals);
    }
}

} // namespace cuatlas

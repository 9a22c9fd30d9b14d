#include "core/layout/predict_link.h"

#include "core/base/input_error.h"
#include "core/base/text.h"
#include "core/layout/link_graph.h"
#include "core/layout/link_kernels.h"
#include "core/layout/readers.h"
#include "core/layout/shared_layout.h"
#include "core/layout/variable_order.h"
#include "core/model/symbols.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <unordered_map>

namespace cuatlas {
namespace {

using Objects = std::vector<const ObjectCode*>;

struct FirstPass {
    std::vector<Allocation> allocations;
    /// Those that define a symbol.
    std::vector<Allocation> definitions;
    Bytes end = 0;
};

/// Whole sections are joined in link order. Later copies of a weak variable lose their name and keep their space.
FirstPass joinSections(const Objects& objects, Role role, Bytes ObjectCode::*alignment)
{
    FirstPass pass;
    std::set<std::string_view> weakSeen;
    for (const ObjectCode* object : objects) {
        const Region* section = findRegion(object->module.regions, role);
        if (section == nullptr || section->used == 0)
            continue;
        std::unordered_map<std::string_view, Binding> bindings;
        for (const Symbol& symbol : object->symbols)
            bindings.emplace(symbol.name, symbol.binding);
        const bool runtime = isDeviceRuntime(*object);

        const Bytes start = alignUp(pass.end, object->*alignment);
        if (start > pass.end)
            pass.allocations.push_back({.kind = AllocationKind::Padding,
                                        .origin = Origin::Toolchain,
                                        .offset = pass.end,
                                        .size = start - pass.end});
        for (const Allocation& original : section->allocations) {
            const Binding binding = bindings[original.symbol];
            const bool spare = binding == Binding::Weak && !weakSeen.insert(original.symbol).second;
            Allocation copy = spare ? spareCopyOf(original) : original;
            copy.offset += start;
            copy.editProvenance().object = object->module.name;
            copy.origin = runtime ? Origin::DeviceRuntime : copy.origin;
            if (!copy.symbol.empty()) {
                copy.editProvenance().linkage = linkageOf(binding);
                pass.definitions.push_back(copy);
            }
            pass.allocations.push_back(std::move(copy));
        }
        pass.end = start + section->used;
    }
    return pass;
}

/// What nvlink does, from 12.9 on, with a bank that its first pass overfilled.
Placement repack(std::vector<Allocation> definitions, const LinkGraph& link)
{
    std::set<std::string_view> used;
    for (std::size_t index = 0; index < link.symbols.size(); ++index)
        if (link.used[index])
            used.insert(link.symbols[index].name);
    std::erase_if(definitions, [&](const Allocation& variable) { return !used.contains(variable.symbol); });
    return repacked(std::move(definitions));
}

/// Where it may drop what is unused, the repacking dies on any static, template or inline constant that stays.
bool repackingCrashes(const LinkGraph& link)
{
    for (std::size_t index = 0; index < link.symbols.size(); ++index) {
        const Symbol& symbol = link.symbols[index];
        if (symbol.kind == Symbol::Kind::Constant && symbol.binding != Binding::Global && link.used[index])
            return true;
    }
    return false;
}

Region linkUserBank(const Objects& objects, const LinkGraph& link, const LinkOptions& options, Module& module)
{
    const int bank = userBankNumber(module.arch);
    FirstPass first = joinSections(objects, Role::User, &ObjectCode::constantAlignment);
    const bool oldRules = !repackingIsKnown(module.toolkit);
    const bool crashes = options.nvlinkCrashed.value_or(link.dropsUnused && repackingCrashes(link));
    if (first.end <= constantBankLimit || oldRules || crashes) {
        Region region = constantBank(module.arch, bank, first.end, std::move(first.allocations));
        if (region.overflows() && oldRules) {
            region.certainty = Certainty::Approximate;
            module.notes.emplace_back("This is nvlink's first layout. Before CUDA 12.9 it then repacks an overfull "
                                      "bank by a rule that is not known, and prints a size that can be too large.");
        } else if (region.overflows()) {
            module.notes.emplace_back("nvlink dies with only \"Floating point exception\" as it tries to repack this "
                                      "overfull bank, so it prints no figure to hold the map against.");
        }
        return region;
    }
    Placement second = repack(std::move(first.definitions), link);
    if (second.end != first.end)
        module.notes.push_back(fmt::format(
            "Joined as they are, the objects' banks take {}. Past the limit nvlink repacks them, without spare copies "
            "and unused variables, to {}; so a small edit can move this figure a long way.",
            bytesText(first.end), grouped(second.end)));
    // How nvlink orders variables of one size is not known.
    const bool hasTies =
        std::ranges::adjacent_find(second.allocations, {}, &Allocation::size) != second.allocations.end();
    Region region = constantBank(module.arch, bank, second.end, std::move(second.allocations));
    for (Allocation& allocation : region.allocations)
        allocation.alignment = 0;
    region.offsetsKnown = !hasTies;
    return region;
}

Objects withoutUnusedRuntime(Objects objects, const LinkGraph& link)
{
    std::vector<bool> anyUsed(objects.size());
    for (std::size_t index = 0; index < link.symbols.size(); ++index)
        if (link.used[index] && link.symbols[index].kind != Symbol::Kind::Undefined)
            anyUsed[link.definedIn[index]] = true;
    for (std::size_t object = objects.size(); object-- > 0;)
        if (!anyUsed[object] && isDeviceRuntime(*objects[object]))
            objects.erase(objects.begin() + std::ptrdiff_t(object));
    return objects;
}

/// Those that a finding will name. Which other functions a link keeps is not predicted.
std::vector<Function> recursiveFunctions(const std::vector<Function>& kernels, const Objects& objects)
{
    std::set<std::string_view> wanted;
    for (const Function& kernel : kernels)
        wanted.insert(kernel.source().recursesIn);
    std::vector<Function> found;
    for (const ObjectCode* object : objects)
        for (const Function& function : object->module.deviceFunctions)
            if (wanted.erase(function.symbol) > 0)
                found.push_back({.symbol = function.symbol,
                                 .stackUnbounded = true,
                                 .frame = function.frame,
                                 .sharedSource = function.sharedSource});
    return found;
}

void completeRegion(Region& actual, const Region& predicted)
{
    std::map<Bytes, const Allocation*> byOffset;
    std::multimap<std::pair<std::string_view, Bytes>, const Allocation*> bySymbol;
    for (const Allocation& allocation : predicted.allocations) {
        byOffset.emplace(allocation.offset, &allocation);
        bySymbol.emplace(std::pair(std::string_view(allocation.symbol), allocation.size), &allocation);
    }
    bool sameLayout = actual.used == predicted.used;
    for (Allocation& allocation : actual.allocations) {
        if (allocation.symbol.empty())
            continue;
        const auto there = byOffset.find(allocation.offset);
        sameLayout &= there != byOffset.end() && there->second->symbol == allocation.symbol;
        // A name such as "$str" is in many objects, and says whose it is only if it is alone of its size.
        const auto [first, last] = bySymbol.equal_range({allocation.symbol, allocation.size});
        if (first != last && std::next(first) == last) {
            allocation.sharedProvenance = first->second->sharedProvenance;
            allocation.origin = first->second->origin;
        }
    }
    if (sameLayout)
        actual.allocations = predicted.allocations;
}

} // namespace

Module predictLink(const Objects& objects, const LinkOptions& options)
{
    const LinkGraph link = resolveSymbols(objects, options.keepEverything);
    if (!link.definedTwice.empty())
        throw InputError(
            fmt::format("these objects cannot be one link: more than one defines {}", shortName(link.definedTwice)));
    const Objects kept = withoutUnusedRuntime(objects, link);

    Module module{.arch = objects.front()->module.arch, .basis = Basis::Predicted, .toolkit = options.toolkit};
    for (const ObjectCode* object : kept) {
        module.linkedFrom.push_back(object->module.name);
        if (options.toolkit == 0)
            module.toolkit = std::max(module.toolkit, object->module.toolkit);
    }
    module.regions.push_back(linkUserBank(kept, link, options, module));
    for (const auto& [role, alignment] : {std::pair(Role::Initialised, &ObjectCode::initialisedAlignment),
                                          std::pair(Role::Zeroed, &ObjectCode::zeroedAlignment)})
        if (FirstPass pass = joinSections(kept, role, alignment); pass.end > 0)
            module.regions.push_back(globalMemory(role, pass.end, std::move(pass.allocations)));

    module.kernels = linkKernels(objects, link, module, options.actual);
    module.deviceFunctions = recursiveFunctions(module.kernels, objects);
    addReaders(module, link.symbols);
    return module;
}

void completeFromPrediction(Module& actual, const Module& predicted)
{
    actual.linkedFrom = predicted.linkedFrom;
    for (Region& region : actual.regions)
        if (const Region* twin = findRegion(predicted.regions, region.role))
            completeRegion(region, *twin);
    if (actual.userBank()->used == predicted.userBank()->used)
        actual.notes.insert(actual.notes.end(), predicted.notes.begin(), predicted.notes.end());

    for (const Function& recursive : predicted.deviceFunctions)
        for (Function& function : actual.deviceFunctions)
            if (function.symbol == recursive.symbol)
                function.sharedSource = recursive.sharedSource;

    std::unordered_map<std::string_view, const Function*> twins;
    for (const Function& kernel : predicted.kernels)
        twins.emplace(kernel.symbol, &kernel);
    for (Function& kernel : actual.kernels) {
        const auto twin = twins.find(kernel.symbol);
        if (twin == twins.end())
            continue;
        kernel.usesDynamicShared = twin->second->usesDynamicShared;
        kernel.sharedSource = twin->second->sharedSource;
        kernel.spillStores = twin->second->spillStores;
        kernel.spillLoads = twin->second->spillLoads;
        Region& shared = *findRegion(kernel.regions, Role::StaticShared);
        const Region& sharedTwin = *findRegion(twin->second->regions, Role::StaticShared);
        if (!std::ranges::all_of(shared.allocations, &std::string::empty, &Allocation::symbol))
            completeRegion(shared, sharedTwin);
        else if (!nameSharedMemory(shared, sharedTwin))
            listSharedVariables(shared, sharedTwin);
    }
}

} // namespace cuatlas

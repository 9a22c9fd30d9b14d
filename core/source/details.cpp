#include "core/source/details.h"

#include "core/base/input_error.h"
#include "core/compiler/detail_steps.h"
#include "core/model/symbols.h"
#include "core/reads/reads.h"
#include "core/source/host_writes.h"
#include "core/source/libraries.h"

#include <algorithm>
#include <list>

namespace cuatlas {
namespace {

/// Less is seldom the cause of anything.
constexpr Bytes worthExplaining = 256;

bool isPastALimit(const Module& module)
{
    return !module.refusals.empty() || std::ranges::any_of(module.regions, &Region::overflows);
}

bool mayHoldStruct(const std::vector<Region>& regions, const Function* owner, Bytes smallest)
{
    const std::vector<std::string> types = owner != nullptr ? parameterTypes(owner->symbol) : Words();
    const bool hasStructParameter = types.empty() || !std::ranges::all_of(types, isScalarType);
    for (const Region& region : regions)
        for (const Allocation& each : region.allocations)
            if (each.size >= smallest && (each.kind == AllocationKind::Parameter
                                              ? hasStructParameter
                                              : each.kind == AllocationKind::Variable && each.origin == Origin::User &&
                                                    !isScalarType(each.provenance().type)))
                return true;
    return false;
}

bool needsTypes(const Module& module, Bytes smallest)
{
    return mayHoldStruct(module.regions, nullptr, smallest) ||
           std::ranges::any_of(module.kernels, [&](const Function& kernel) {
               return std::max(kernel.stack, kernel.frame) >= smallest ||
                      mayHoldStruct(kernel.regions, &kernel, smallest);
           });
}

bool lacksLines(const Module& module, ReadIndex cheapest)
{
    return module.userBank() != nullptr &&
           std::ranges::any_of(module.userBank()->allocations, [&](const Allocation& variable) {
               const ConstantRead* read = dearestRead(variable.provenance());
               return read != nullptr && read->index >= cheapest && read->line == 0;
           });
}

/// The user's own, of those that the compile read.
Words usersFilesOf(const StepResult& step, const CudaCommand& command)
{
    Words files = step.dependencies;
    std::erase_if(files, [&](const std::string& file) { return isInLibrary(file, command); });
    return files;
}

void fetchTypes(const StepContext& context, const CudaCommand& command, const CodeTarget& target,
                CompiledCode& compiled)
{
    Module& module = compiled.code->module;
    const StepResult step = module.partial ? compileKernelsAsFunctions(context, command, target)
                                           : compileForTypes(context, command, target);
    if (step.file(made::ptx).empty())
        throw InputError("with -G it does not compile: " + firstErrorIn(step.commands.back().output));
    addTypesOfPtx(module, module.partial ? Ptx() : parsePtx(compiled.step.file(made::ptx)), step.file(made::ptx));
    for (Function& kernel : module.kernels)
        if (kernel.source().inLibrary && std::ranges::any_of(kernel.regions, &Region::overflows))
            kernel.editSource().usersCall =
                usersCallOf(kernel, usersFilesOf(module.partial ? step : compiled.step, command));
}

void addReadsIn(Module& module, const std::vector<std::string_view>& texts)
{
    std::list<Ptx> parsed;
    std::vector<ParsedPtx> code;
    for (const std::string_view text : texts)
        if (!text.empty())
            code.push_back({text, &parsed.emplace_back(parsePtx(text))});
    addReads(module, code);
}

} // namespace

WantedDetails detailsWanted(Details level, const Module& module, const Module* linked)
{
    const bool overflows = isPastALimit(module) || (linked != nullptr && isPastALimit(*linked));
    if (level == Details::None || (level == Details::OfOverflows && !overflows))
        return {};
    const bool isAll = level == Details::All;
    const bool hasVariables = std::ranges::any_of(module.regions, [](const Region& region) {
        return std::ranges::count(region.allocations, AllocationKind::Variable, &Allocation::kind) > 0;
    });
    return {.types = !module.hasTypes && (module.partial || needsTypes(module, isAll ? 1 : worthExplaining)),
            .lines = lacksLines(linked != nullptr ? *linked : module, isAll ? ReadIndex::Fixed : ReadIndex::PerThread),
            .copies = hasVariables && level >= Details::OfFindings};
}

void fetchDetails(const StepContext& context, const CudaCommand& command, const CodeTarget& target,
                  WantedDetails wanted, CompiledCode& compiled)
{
    Module& module = compiled.code->module;
    try {
        if (wanted.copies && addHostWrites(module, usersFilesOf(compiled.step, command)) && !command.isClang)
            markCopiesPastEnd(module, findCopiesPastEnd(context, command, target));
        if (wanted.lines)
            compiled.ptxWithLines = compileForLines(context, command, target).file(made::ptx);
        if (wanted.lines && !module.relocatable)
            addReadsOf(module, {&compiled});
        if (wanted.types)
            fetchTypes(context, command, target, compiled);
    } catch (const InputError& error) {
        module.notes.push_back(std::string("Its fields are not known, since ") + error.what());
    }
}

void addReadsOf(Module& module, const std::vector<const CompiledCode*>& units)
{
    if (module.userBank() == nullptr || module.userBank()->used == 0)
        return;
    std::vector<std::string_view> real;
    std::vector<std::string_view> withLines;
    for (const CompiledCode* unit : units) {
        real.emplace_back(unit->step.file(made::ptx));
        withLines.emplace_back(unit->ptxWithLines.empty() ? real.back() : unit->ptxWithLines);
    }
    if (!module.linkedFrom.empty())
        addReadsIn(module, real);
    if (withLines == real)
        return;
    Module twin = module;
    addReadsIn(twin, withLines);
    copyLinesOfReads(module, twin);
}

} // namespace cuatlas

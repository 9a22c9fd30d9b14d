#include "core/reads/reads.h"

#include "core/base/input_error.h"
#include "core/base/text.h"
#include "core/model/symbols.h"
#include "core/reads/tracer.h"

#include <fmt/core.h>

namespace cuatlas {
namespace {

/// The constants that each kernel names, by its symbol.
std::map<std::string, std::vector<Allocation*>> constantsByReader(Region& bank)
{
    std::map<std::string, std::vector<Allocation*>> constants;
    for (Allocation& variable : bank.allocations)
        if (const auto& readers = variable.provenance().readBy)
            for (const std::string& kernel : *readers)
                constants[kernel].push_back(&variable);
    return constants;
}

void record(Provenance& variable, const std::string& kernel, const std::string& symbol, const TracedReads& traced)
{
    const std::size_t known = variable.reads.size();
    bool hasUnknown = false;
    for (auto read = traced.lower_bound({symbol, ReadIndex::Fixed});
         read != traced.end() && read->first.first == symbol; ++read) {
        const TracedRead& how = read->second;
        variable.reads.push_back({kernel, read->first.second, how.inLoop, how.file, how.line, how.offset});
        variable.mustStayConstant |= how.inAssembly;
        hasUnknown |= read->first.second == ReadIndex::Unknown;
    }
    if (variable.reads.size() == known || (traced.contains(indirectCall) && !hasUnknown))
        variable.reads.push_back({kernel});
}

/// Assembly that reads at an address of unknown origin can reach each constant whose address was handed on.
void keepReachable(Region& bank, std::set<std::string_view> escaped, const std::vector<ParsedPtx>& code)
{
    for (const ParsedPtx& part : code)
        for (const Symbol& symbol : part.ptx->symbols)
            if (!symbol.isCode())
                for (const SymbolIndex named : symbol.refers)
                    escaped.insert(part.ptx->symbols[named].name);
    for (Allocation& variable : bank.allocations)
        if (escaped.contains(variable.symbol))
            variable.editProvenance().mustStayConstant = true;
}

} // namespace

void addReads(Module& module, const std::vector<ParsedPtx>& code)
{
    Region* bank = findRegion(module.regions, Role::User);
    const auto constants = bank != nullptr ? constantsByReader(*bank) : decltype(constantsByReader(*bank))();
    if (constants.empty())
        return;
    for (Allocation& variable : bank->allocations)
        if (!variable.provenance().reads.empty())
            variable.editProvenance().reads.clear();
    Tracer tracer(code);
    bool gaveUp = false;
    std::set<std::string_view> escaped;
    for (Function& kernel : module.kernels) {
        const auto named = constants.find(kernel.symbol);
        if (named == constants.end())
            continue;
        TracedReads traced;
        try {
            traced = gaveUp ? traced : tracer.readsOf(kernel.symbol);
        } catch (const InputError& error) {
            module.notes.push_back(fmt::format("How some of its constants are read is not known: {}.", error.what()));
            gaveUp = true;
        }
        for (const auto& [key, read] : traced)
            if (read.escapes)
                escaped.insert(key.first);
        kernel.editSource().constantsRead = 0;
        for (Allocation* variable : named->second) {
            record(variable->editProvenance(), kernel.symbol, variable->symbol, traced);
            kernel.editSource().constantsRead += variable->size;
        }
    }
    // A kernel that names no constant is not followed, but it has to convert a pointer to one.
    if (tracer.metBlindAssembly() ||
        std::ranges::any_of(code, [](const ParsedPtx& part) { return contains(part.text, "cvta.to.const"); }))
        keepReachable(*bank, std::move(escaped), code);
}

void copyLinesOfReads(Module& module, const Module& twin)
{
    // The symbol of what is static holds a hash, which the flags of a compile can change.
    std::map<std::tuple<std::string, std::string, std::string, ReadIndex>, const ConstantRead*> placed;
    const auto keyOf = [](const Allocation& variable, const ConstantRead& read) {
        return std::tuple(demangled(variable.symbol), variable.provenance().object, demangled(read.kernel), read.index);
    };
    for (const Allocation& variable : twin.userBank()->allocations)
        for (const ConstantRead& read : variable.provenance().reads)
            placed[keyOf(variable, read)] = &read;
    for (Allocation& variable : findRegion(module.regions, Role::User)->allocations)
        if (!variable.provenance().reads.empty())
            for (ConstantRead& read : variable.editProvenance().reads)
                if (const auto found = placed.find(keyOf(variable, read)); found != placed.end()) {
                    read.file = found->second->file;
                    read.line = found->second->line;
                }
}

} // namespace cuatlas

#include "core/source/host_writes.h"

#include "core/base/text.h"
#include "core/layout/edit.h"
#include "core/source/source_text.h"
#include "core/system/text_file.h"

#include <algorithm>

namespace cuatlas {
namespace {

std::multimap<std::string, Allocation*, std::less<>> variablesByIdentifier(Module& module)
{
    std::multimap<std::string, Allocation*, std::less<>> variables;
    for (Region& region : module.regions)
        for (Allocation& variable : region.allocations)
            if (variable.kind == AllocationKind::Variable && variable.origin == Origin::User)
                variables.emplace(identifierOf(variable), &variable);
    return variables;
}

} // namespace

bool addHostWrites(Module& module, const Words& files)
{
    constexpr std::string_view call = "cudaMemcpyToSymbol";
    const auto variables = variablesByIdentifier(module);
    bool needsCompiler = false;
    for (const std::string& file : variables.empty() ? Words() : files) {
        const std::string text = contentsIfAny(file);
        const std::string code = contains(text, call) ? codeOf(text) : "";
        for (std::size_t at = code.find(call); at != std::string::npos; at = code.find(call, at + 1)) {
            const std::string_view arguments = after(std::string_view(code).substr(at), "(", ";");
            const std::string_view target = trimmed(arguments.substr(0, arguments.find(',')));
            const std::size_t name = target.find_last_of(": ") + 1;
            const int line = int(std::count(code.begin(), code.begin() + std::ptrdiff_t(at), '\n')) + 1;
            for (auto [entry, last] = variables.equal_range(target.substr(name)); entry != last; ++entry) {
                if (!canMean(target.substr(0, name), *entry->second))
                    continue;
                entry->second->editProvenance().hostWrites.push_back({file, line});
                needsCompiler |= !contains(arguments, ", sizeof(" + std::string(target) + "))");
            }
        }
    }
    return needsCompiler;
}

void markCopiesPastEnd(Module& module, const std::vector<CopyPastEnd>& copies)
{
    for (const auto& [name, variable] : variablesByIdentifier(module))
        for (const CopyPastEnd& copy : copies) {
            std::vector<HostWrite>& writes = variable->editProvenance().hostWrites;
            const auto write = std::find_if(writes.rbegin(), writes.rend(), [&](const HostWrite& each) {
                return each.file == copy.file && each.line == copy.line;
            });
            if (write != writes.rend() && copy.symbolSize == variable->size)
                write->pastEnd = copy.end;
        }
}

} // namespace cuatlas

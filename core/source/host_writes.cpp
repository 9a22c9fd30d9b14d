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

/// The name of the static function whose body holds `at`; empty where it is in none.
std::string_view staticFunctionAround(std::string_view code, std::size_t at)
{
    for (int depth = 0; at-- > 1;) {
        depth = std::max(depth + int(code[at] == '}'), 0);
        if (code[at] != '{' || depth-- > 0)
            continue;
        const std::size_t start = std::min(statementStart(code, at - 1), at);
        const std::string_view head = trimmed(code.substr(start, std::min(at, code.find('(', start)) - start));
        if (findWord(head, "static") != std::string_view::npos && !contains(head, "="))
            return head.substr(head.find_last_of(" \t\n*&") + 1);
    }
    return {};
}

/// As a header's helper is, in a file that includes it for something else.
bool isNeverCalled(std::string_view function, std::string_view code)
{
    return !function.empty() && findWord(code, function, findWord(code, function) + 1) == std::string_view::npos;
}

bool isPassedWhole(std::string_view name, std::string_view code)
{
    for (std::size_t at = findWord(code, name); at != std::string_view::npos; at = findWord(code, name, at + 1)) {
        const std::size_t start = statementStart(code, at);
        const std::string_view lead = trimmed(code.substr(start, at - start));
        const std::size_t next = code.find_first_not_of(" \t\r\n", at + name.size());
        if ((lead.ends_with('(') || lead.ends_with(',')) && next != std::string_view::npos &&
            contains(",)", code.substr(next, 1)) && !lead.ends_with("sizeof(") && !contains(lead, "cudaMemcpy"))
            return true;
    }
    return false;
}

} // namespace

bool addHostWrites(Module& module, const Words& files)
{
    constexpr std::string_view call = "cudaMemcpyToSymbol";
    const auto variables = variablesByIdentifier(module);
    bool needsCompiler = false;
    std::map<std::string, std::string> codes;
    std::string allCode;
    for (const std::string& file : variables.empty() ? Words() : files) {
        const std::string text = contentsIfAny(file);
        allCode += (codes[file] = codeOf(text)) + macroBodiesOf(text);
    }
    for (const auto& [name, variable] : variables)
        if (isPassedWhole(name, allCode))
            variable->editProvenance().isPassedOn = true;
    for (const auto& [file, code] : codes) {
        for (std::size_t at = code.find(call); at != std::string::npos; at = code.find(call, at + 1)) {
            if (isNeverCalled(staticFunctionAround(code, at), allCode))
                continue;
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

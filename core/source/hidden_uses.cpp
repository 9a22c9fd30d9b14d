#include "core/source/hidden_uses.h"

#include "core/base/text.h"
#include "core/compiler/cache.h"
#include "core/layout/edit.h"
#include "core/source/source_text.h"
#include "core/system/shell_words.h"
#include "core/system/text_file.h"

#include <algorithm>
#include <map>

namespace cuatlas {
namespace {

using UnreadByName = std::multimap<std::string, Allocation*, std::less<>>;

UnreadByName unreadVariables(Snapshot& snapshot)
{
    UnreadByName unread;
    for (Module& module : snapshot.modules)
        for (Region& region : module.regions)
            for (Allocation& variable : region.allocations)
                if (const auto& readers = variable.provenance().readBy;
                    readers && readers->empty() && variable.origin == Origin::User && !variable.symbol.empty())
                    unread.emplace(identifierOf(variable), &variable);
    return unread;
}

/// `lead` is the statement up to the name.
bool isHarmless(std::string_view lead)
{
    const bool declares = (contains(lead, "__constant__") || contains(lead, "__device__") ||
                           contains(lead, "__managed__") || findWord(lead, "extern") != std::string_view::npos);
    // The end of an initialiser's braces starts a "statement" too, which then goes on with a comma.
    if ((declares || lead.starts_with(',')) && !trimmed(lead).ends_with('=') && !trimmed(lead).ends_with('&'))
        return true;
    return contains(lead, "ToSymbol") || contains(lead, "FromSymbol") || contains(lead, "GetSymbolSize") ||
           trimmed(lead).ends_with("sizeof(");
}

void markUse(std::string_view lead, Allocation& variable)
{
    if (!canMean(lead, variable))
        return;
    if (contains(lead, "GetSymbolAddress"))
        variable.editProvenance().hostTakesAddress = true;
    else if (!isHarmless(lead))
        variable.editProvenance().namedInSkippedCode = true;
}

/// `file` is empty for code that has no lines of its own.
void markUsesIn(std::string_view code, const std::string& file, const UnreadByName& unread)
{
    int line = 1;
    for (std::size_t at = 0; at < code.size(); ++at) {
        const std::size_t begin = at;
        while (at < code.size() && isWordCharacter(code[at]))
            ++at;
        for (auto [entry, last] = unread.equal_range(code.substr(begin, at - begin)); entry != last; ++entry) {
            const std::size_t statement = statementStart(code, begin);
            const std::string_view lead = code.substr(statement, begin - statement);
            // A macro may write the qualifier of its declaration.
            const Provenance& declared = entry->second->provenance();
            if (declared.line != line || declared.file != file || lead.find_first_of("(=") != std::string_view::npos)
                markUse(lead, *entry->second);
        }
        line += int(code.substr(at).starts_with('\n'));
    }
}

/// What is inside the brackets that open first in `code`.
std::string_view bracketedIn(std::string_view code)
{
    const std::size_t open = std::min(code.find_first_of("(["), code.size());
    std::size_t at = open;
    for (int depth = 0; at < code.size(); ++at)
        if ((depth += int(code[at] == '(' || code[at] == '[') - int(code[at] == ')' || code[at] == ']')) == 0)
            break;
    return code.substr(open, at - open);
}

/// Whether some use of it is more than a read of one number, and so may make a pointer.
bool mayBePointedTo(const Allocation& variable, std::string_view code)
{
    const std::string name = identifierOf(variable);
    const bool isArray = contains(variable.provenance().type, "[");
    if (std::ranges::count(variable.provenance().type, '[') > 1)
        return true;
    for (std::size_t at = findWord(code, name); at != std::string_view::npos; at = findWord(code, name, at + 1)) {
        const std::size_t statement = statementStart(code, at);
        const std::string_view lead = code.substr(statement, at - statement);
        std::string_view rest = code.substr(at + name.size());
        const bool isIndexed = rest.starts_with('[');
        rest.remove_prefix(isIndexed ? std::min(bracketedIn(rest).size() + 1, rest.size()) : 0);
        if (!isHarmless(lead) && (contains(lead, "&") || isIndexed != isArray || rest.starts_with('.')))
            return true;
    }
    return false;
}

/// The compiler works these out, so the PTX does not show them.
void markSpaceTests(Snapshot& snapshot)
{
    const Words sources = sourcesOf(snapshot);
    const auto codeIn = [](const std::string& text) { return codeOf(text) + macroBodiesOf(text); };
    Words arguments;
    for (const std::string& source : sources) {
        const std::string text = contentsIfAny(source);
        for (const char* test : {"__cvta_generic_to_constant", "__isConstant"}) {
            const std::string code = contains(text, test) && !isSystemPath(source) ? codeIn(text) : "";
            for (std::size_t at = findWord(code, test); at != std::string::npos; at = findWord(code, test, at + 1))
                arguments.emplace_back(bracketedIn(std::string_view(code).substr(at)));
        }
    }
    if (arguments.empty())
        return;
    std::vector<Allocation*> constants;
    for (Module& module : snapshot.modules)
        if (Region* bank = findRegion(module.regions, Role::User))
            for (Allocation& variable : bank->allocations)
                if (!variable.symbol.empty())
                    constants.push_back(&variable);
    bool testsAPointer = false;
    for (const std::string& argument : arguments) {
        bool namesOne = false;
        for (Allocation* variable : constants)
            if (findWord(argument, identifierOf(*variable)) != std::string::npos)
                variable->editProvenance().mustStayConstant = namesOne = true;
        testsAPointer |= !namesOne;
    }
    if (!testsAPointer)
        return;
    std::string code;
    for (const std::string& source : sources)
        code += codeIn(contentsIfAny(source));
    for (Allocation* variable : constants)
        variable->editProvenance().mustStayConstant |= mayBePointedTo(*variable, code);
}

} // namespace

void markHiddenUses(Snapshot& snapshot, const std::vector<std::string>& inputs)
{
    if (std::ranges::any_of(snapshot.modules, [](const Module& module) {
            return module.userBank() != nullptr && module.userBank()->used > 0;
        }))
        markSpaceTests(snapshot);
    const UnreadByName unread = unreadVariables(snapshot);
    if (unread.empty())
        return;
    for (const std::string& source : withHostSources(sourcesOf(snapshot), inputs)) {
        const std::string text = contentsIfAny(source);
        markUsesIn(codeOf(text), source, unread);
        markUsesIn(macroBodiesOf(text), {}, unread);
    }
}

} // namespace cuatlas

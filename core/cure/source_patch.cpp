#include "core/cure/source_patch.h"

#include "core/base/input_error.h"
#include "core/base/text.h"
#include "core/compiler/cache.h"
#include "core/cure/unified_diff.h"
#include "core/layout/edit.h"
#include "core/model/symbols.h"
#include "core/source/source_text.h"
#include "core/system/text_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace cuatlas {
namespace {

constexpr std::string_view qualifier = "__constant__";

/// Just past the semicolon; std::string_view::npos where the statement declares several names, or does not end.
std::size_t statementEnd(std::string_view code, std::size_t begin, std::size_t name)
{
    int depth = 0;
    for (std::size_t at = begin; at < code.size(); ++at) {
        const std::string_view character = code.substr(at, 1);
        depth +=
            int(contains(at < name ? "([{<" : "([{", character)) - int(contains(at < name ? ")]}>" : ")]}", character));
        if (depth == 0 && contains(",;", character))
            return character == ";" ? at + 1 : std::string_view::npos;
    }
    return std::string_view::npos;
}

/// A statement with its comments: the lines of them just above it, and what follows it on its own line.
std::pair<std::size_t, std::size_t> withComments(std::string_view text, std::string_view code, std::size_t begin,
                                                 std::size_t end)
{
    const auto isComment = [&](std::size_t from, std::size_t to) {
        const std::string_view part = trimmed(text.substr(from, to - from));
        return trimmed(code.substr(from, to - from)).empty() &&
               (part.starts_with("//") || (part.starts_with("/*") && part.ends_with("*/")));
    };
    if (const std::size_t lineEnd = std::min(text.find_first_of("\r\n", end), text.size()); isComment(end, lineEnd))
        end = lineEnd;
    // A comment at the very top is the file's.
    std::size_t first = begin;
    for (std::size_t line = text.rfind('\n', begin);
         line != std::string_view::npos && line > 0 && trimmed(text.substr(line, first - line)).empty();) {
        std::size_t above = text.rfind('\n', line - 1);
        if (above != std::string_view::npos && trimmed(text.substr(above, line - above)).ends_with("*/"))
            above = text.rfind('\n', text.rfind("/*", line));
        if (above == std::string_view::npos)
            return {isComment(0, line) ? begin : first, end};
        if (!isComment(above, line))
            break;
        first = text.find('/', above);
        line = above;
    }
    return {first, end};
}

} // namespace

SourcePatch::File& SourcePatch::fileAt(const std::string& path)
{
    const auto [entry, isNew] = m_files.try_emplace(path);
    if (isNew) {
        entry->second.text = contentsIfAny(path);
        entry->second.code = codeOf(entry->second.text);
    }
    return entry->second;
}

SourcePatch::Statement SourcePatch::declarationOf(const Allocation& variable)
{
    const Provenance& declared = variable.provenance();
    const std::string name = identifierOf(variable);
    if (std::ranges::count(m_sources, declared.file) == 0)
        throw InputError(fmt::format("the declaration of {} is not among the sources that were compiled", name));
    File& file = fileAt(declared.file);
    const std::string_view code = file.code;
    const std::vector<std::string_view> lines = linesOf(code);
    const std::string_view line =
        declared.line > 0 && declared.line <= std::ssize(lines) ? lines[std::size_t(declared.line - 1)] : "";
    const std::size_t column = findWord(line, name);
    const std::size_t at =
        column == std::string_view::npos ? std::string_view::npos : std::size_t(line.data() - code.data()) + column;
    const std::size_t begin = at == std::string_view::npos ? std::string_view::npos : statementStart(code, at);
    const std::string where = fmt::format("{}:{}", declared.file, declared.line);
    if (at == std::string_view::npos || findWord(code.substr(begin, at - begin), qualifier) == std::string_view::npos)
        throw InputError(fmt::format("{} does not spell out \"__constant__ … {}\"; a macro may write it", where, name));
    const std::size_t end = statementEnd(code, begin, at);
    if (end == std::string_view::npos)
        throw InputError(
            fmt::format("{} declares {} together with other variables; give it a line of its own", where, name));
    return {&file, begin, end};
}

std::vector<SourcePatch::Statement> SourcePatch::withExterns(const Allocation& variable)
{
    std::vector<Statement> statements{declarationOf(variable)};
    if (variable.provenance().linkage == Linkage::Internal)
        return statements;
    const std::string name = identifierOf(variable);
    for (const std::string& source : m_sources) {
        File& file = fileAt(source);
        const std::string_view code = file.code;
        for (std::size_t at = findWord(code, name); at != std::string_view::npos; at = findWord(code, name, at + 1)) {
            const std::size_t begin = statementStart(code, at);
            const std::string_view lead = code.substr(begin, at - begin);
            if (findWord(lead, "extern") == std::string_view::npos ||
                findWord(lead, qualifier) == std::string_view::npos || contains(lead, "["))
                continue;
            if (const std::size_t end = statementEnd(code, begin, at); end != std::string_view::npos)
                statements.push_back({&file, begin, end});
        }
    }
    return statements;
}

void SourcePatch::moveToGlobal(const Allocation& variable)
{
    for (const auto& [file, begin, end] : withExterns(variable)) {
        const std::size_t at = findWord(file->code, qualifier, begin);
        const std::size_t device = findWord(file->code, "__device__", begin);
        if (device < at && file->code[at - 1] == ' ')
            file->changes[at - 1] = {at + qualifier.size(), ""};
        else if (device < end)
            file->changes[at] = {file->code.find_first_not_of(' ', at + qualifier.size()), ""};
        else
            file->changes[at] = {at + qualifier.size(), "__device__"};
    }
}

void SourcePatch::remove(const Allocation& variable)
{
    for (const auto& [file, start, stop] : withExterns(variable)) {
        const std::string_view text = file->text;
        const auto [begin, end] = withComments(text, file->code, start, stop);
        const std::size_t lineStart = text.rfind('\n', begin) + 1;
        const std::size_t lineEnd = std::min(text.find('\n', end), text.size() - 1) + 1;
        const bool alone = trimmed(text.substr(lineStart, lineEnd - lineStart)).size() == end - begin;
        file->changes[alone ? lineStart : begin] = {alone ? lineEnd : end, ""};
    }
}

void SourcePatch::reorder(const std::vector<const Allocation*>& variables)
{
    std::vector<Statement> wanted;
    for (const Allocation* variable : variables) {
        wanted.push_back(declarationOf(*variable));
        if (wanted.back().file != wanted.front().file)
            throw InputError("the variables are declared in several files, so they must be reordered by hand");
        std::vector<std::string> scope = nameParts(variable->symbol);
        std::vector<std::string> firstScope = nameParts(variables.front()->symbol);
        scope.back() = firstScope.back();
        if (scope != firstScope)
            throw InputError("the variables are in several namespaces, so they must be reordered by hand");
    }
    std::vector<Statement> places = wanted;
    std::ranges::sort(places, {}, &Statement::begin);
    const bool sharesLine = std::ranges::any_of(places, [](const Statement& it) {
        const std::string_view rest = std::string_view(it.file->code).substr(it.end);
        return !trimmed(rest.substr(0, rest.find('\n'))).empty();
    });
    // A declaration that crosses a type's definition or an #if can come to mean something else.
    for (std::size_t index = 1; index < places.size(); ++index) {
        const File& file = *places[index].file;
        const std::size_t from = places[index - 1].end;
        const std::size_t length = places[index].begin - std::min(from, places[index].begin);
        const auto isDirective = [](std::string_view line) { return trimmed(line).starts_with('#'); };
        if (!trimmed(std::string_view(file.code).substr(from, length)).empty() ||
            std::ranges::any_of(linesOf(std::string_view(file.text).substr(from, length)), isDirective))
            throw InputError(
                "other code or a preprocessor line stands between the declarations, so they must be reordered by hand");
    }
    for (std::size_t index = 0; index < places.size(); ++index) {
        File& file = *wanted[index].file;
        // A comment that ends a line would swallow a declaration that shares its new one.
        const auto extentOf = [&](const Statement& it) {
            return sharesLine ? std::pair(it.begin, it.end) : withComments(file.text, file.code, it.begin, it.end);
        };
        const auto [begin, end] = extentOf(wanted[index]);
        const auto [from, to] = extentOf(places[index]);
        file.changes[from] = {to, file.text.substr(begin, end - begin)};
    }
}

std::vector<std::string> SourcePatch::hostCallsOf(const Allocation& variable)
{
    const std::string name = identifierOf(variable);
    std::vector<std::string> calls;
    for (const std::string& source : m_sources) {
        const File& file = fileAt(source);
        const std::string_view code = file.code;
        for (std::size_t at = findWord(code, name); at != std::string_view::npos; at = findWord(code, name, at + 1)) {
            const std::size_t begin = statementStart(code, at);
            const std::string_view lead = code.substr(begin, at - begin);
            if (!contains(lead, "ToSymbol") && !contains(lead, "FromSymbol") && !contains(lead, "GetSymbol"))
                continue;
            const std::string call =
                fmt::format("{}:{}: {}", source, std::count(code.begin(), code.begin() + begin, '\n') + 1,
                            trimmed(file.text.substr(begin, code.find('\n', begin) - begin)));
            if (calls.empty() || calls.back() != call)
                calls.push_back(call);
        }
    }
    return calls;
}

std::vector<std::string> SourcePatch::usesLeftOf(const Allocation& variable)
{
    const std::string name = identifierOf(variable);
    std::vector<std::string> uses;
    for (const std::string& source : m_sources) {
        const File& file = fileAt(source);
        for (std::size_t at = findWord(file.code, name); at != std::string_view::npos;
             at = findWord(file.code, name, at + 1)) {
            const std::size_t begin = statementStart(file.code, at);
            const std::string_view lead = std::string_view(file.code).substr(begin, at - begin);
            // A namesake in another scope is declared, or named with that scope.
            if (!canMean(lead, variable) ||
                (findWord(lead, qualifier) != std::string_view::npos && !contains(lead, "=")))
                continue;
            const auto next = file.changes.upper_bound(at);
            if (next == file.changes.begin() || std::prev(next)->second.first <= at)
                uses.push_back(fmt::format(
                    "{}:{}", source, std::count(file.code.begin(), file.code.begin() + std::ptrdiff_t(at), '\n') + 1));
        }
    }
    uses.erase(std::unique(uses.begin(), uses.end()), uses.end());
    return uses;
}

std::map<std::string, std::string> SourcePatch::patchedFiles() const
{
    std::map<std::string, std::string> patched;
    for (const auto& [path, file] : m_files) {
        std::string text = file.text;
        for (auto change = file.changes.rbegin(); change != file.changes.rend(); ++change)
            text.replace(change->first, change->second.first - change->first, change->second.second);
        if (text != file.text)
            patched.emplace(path, std::move(text));
    }
    return patched;
}

SourcePatch::Diff SourcePatch::diffFrom(const std::string& folder) const
{
    // patch refuses a link, and a name that leads out of its folder.
    namespace fs = std::filesystem;
    const auto patched = patchedFiles();
    fs::path root = fs::canonical(folder);
    for (const auto& file : patched)
        while (*fs::canonical(file.first).lexically_relative(root).begin() == "..")
            root = root.parent_path();
    Diff diff{.root = root};
    for (const auto& [path, text] : patched)
        diff.text += unifiedDiff(fs::canonical(path).lexically_relative(root), m_files.at(path).text, text);
    return diff;
}

} // namespace cuatlas

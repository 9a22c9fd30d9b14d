#include "core/source/source_text.h"

#include "core/base/text.h"
#include "core/build/folder.h"
#include "core/model/symbols.h"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <set>

namespace cuatlas {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view blanks = " \t\r\n";

/// Where what starts at `at` ends, if it is not code.
std::size_t endOfNonCode(std::string_view text, std::size_t at)
{
    const std::string_view rest = text.substr(at);
    if (at == 0 && rest.starts_with("\xEF\xBB\xBF"))
        return 3;
    if (rest.starts_with("/*"))
        return std::min(text.find("*/", at + 2), text.size() - 2) + 2;
    const bool quoted = rest[0] == '"' || (rest[0] == '\'' && (at == 0 || !isWordCharacter(text[at - 1])));
    if (!quoted && rest[0] != '#' && !rest.starts_with("//"))
        return at;
    std::size_t end = at + 1;
    while (end < text.size() && text[end] != '\n' && !(quoted && text[end] == rest[0]))
        end += text[end] != '\\' ? 1 : text.substr(end + 1).starts_with("\r\n") ? 3 : 2;
    return std::min(end + 1, text.size());
}

} // namespace

std::vector<std::string> sourcesOf(const Snapshot& snapshot)
{
    // The dependencies also hold folders, and the libraries of a link.
    std::vector<std::string> sources = snapshot.dependencies;
    std::erase_if(sources, [](const std::string& path) {
        std::error_code ignored;
        return !fs::path(path).is_absolute() || !fs::is_regular_file(path, ignored) || path.ends_with(".a") ||
               path.ends_with(".o") || contains(fs::path(path).filename().string(), ".so");
    });
    return sources;
}

std::vector<std::string> withHostSources(const std::vector<std::string>& sources,
                                         const std::vector<std::string>& inputs)
{
    static const std::set<std::string> endings{".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".hxx"};
    std::set<std::string> all(sources.begin(), sources.end());
    for (const std::string& input : inputs)
        if (std::error_code ignored; fs::is_directory(input, ignored))
            for (const fs::path file : filesUnder(input))
                // nvcc's --keep leaves copies that name every variable.
                if (endings.contains(file.extension()) && !contains(file.filename().native(), ".cudafe1."))
                    all.insert(fs::absolute(file).lexically_normal());
    return {all.begin(), all.end()};
}

std::string macroBodiesOf(std::string_view text)
{
    std::string bodies;
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t end = endOfNonCode(text, at);
        if (const std::string_view line = text.substr(at, end - at); line.starts_with('#'))
            if (const std::string_view directive = trimmed(line.substr(1)); directive.starts_with("define"))
                bodies += codeOf(std::string(directive)) + ";\n";
        at = std::max(end, at + 1);
    }
    return bodies;
}

std::string codeOf(const std::string& text)
{
    std::string code = text;
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t end = endOfNonCode(text, at);
        for (std::size_t index = at; index < end; ++index)
            code[index] = text[index] == '\n' ? '\n' : ' ';
        at = std::max(end, at + 1);
    }
    return code;
}

bool isWordCharacter(char character)
{
    return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
}

std::size_t findWord(std::string_view text, std::string_view word, std::size_t from)
{
    for (std::size_t at = text.find(word, from); at != std::string_view::npos; at = text.find(word, at + 1))
        if ((at == 0 || !isWordCharacter(text[at - 1])) &&
            (at + word.size() == text.size() || !isWordCharacter(text[at + word.size()])))
            return at;
    return std::string_view::npos;
}

std::size_t statementStart(std::string_view code, std::size_t at)
{
    return code.find_first_not_of(blanks, code.find_last_of(";{}", at) + 1);
}

bool canMean(std::string_view lead, const Allocation& variable)
{
    if (lead.ends_with('.') || lead.ends_with("->"))
        return false;
    const std::vector<std::string> parts = nameParts(variable.symbol);
    const bool qualified = lead.size() > 2 && lead.ends_with("::") && isWordCharacter(lead[lead.size() - 3]);
    return !qualified || std::any_of(parts.begin(), parts.end() - 1,
                                     [&](const std::string& scope) { return lead.ends_with(scope + "::"); });
}

} // namespace cuatlas

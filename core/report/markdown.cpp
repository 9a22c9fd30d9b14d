#include "core/report/markdown.h"

#include "core/base/text.h"
#include "core/report/text_table.h"

namespace cuatlas {
namespace {

std::string oneLine(std::string_view text, std::size_t longest)
{
    if (text.size() <= longest)
        return replaced(printable(std::string(text)), "\n", " ");
    // Not in the middle of a UTF-8 sequence.
    while (longest > 0 && (static_cast<unsigned char>(text[longest]) & 0xC0U) == 0x80)
        --longest;
    return oneLine(text.substr(0, longest), longest) + "…";
}

} // namespace

std::string markdownText(std::string_view text)
{
    constexpr std::size_t longest = 1000;
    std::string escaped;
    for (const char c : oneLine(text, longest)) {
        if (c == '<' || c == '&')
            escaped += c == '<' ? "&lt;" : "&amp;";
        else if (contains("\\`*_[]>|~$#", {&c, 1}) || (escaped.empty() && contains("=-+", {&c, 1})))
            escaped += {'\\', c};
        else
            escaped += c;
        // GitHub finds mentions after it has undone the escapes. A word joiner, which is invisible, stops it.
        if (c == '@' || c == '#')
            escaped += "&#8288;";
    }
    return escaped;
}

std::string markdownCode(std::string_view name)
{
    constexpr std::size_t longest = 200;
    const std::string text = replaced(oneLine(name, longest), "|", "\\|");
    std::string fence = "`";
    while (contains(text, fence))
        fence += '`';
    const std::string gap = fence.size() > 1 || text.empty() ? " " : "";
    return fence + gap + text + gap + fence;
}

std::string markdownTable(const std::vector<std::vector<std::string>>& rows, std::string_view alignment)
{
    std::string table;
    for (const std::vector<std::string>& row : rows) {
        for (const std::string& cell : row)
            table += "| " + cell + " ";
        table += "|\n";
        if (&row != rows.data())
            continue;
        for (const char side : alignment)
            table += side == 'r' ? "| ---: " : "| --- ";
        table += "|\n";
    }
    return table;
}

} // namespace cuatlas

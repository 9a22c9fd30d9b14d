#include "core/cure/unified_diff.h"

#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace cuatlas {
namespace {

std::vector<std::string_view> linesWithEnds(std::string_view text)
{
    std::vector<std::string_view> lines;
    for (; !text.empty(); text.remove_prefix(lines.back().size()))
        lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    return lines;
}

using Lines = std::vector<std::string_view>;

struct MarkedLine {
    char mark;
    std::string_view text;
};

/// Our patches change a few lines here and there, so after each difference the nearest lines that agree are sought.
std::vector<MarkedLine> markedLines(const Lines& old, const Lines& now)
{
    std::vector<MarkedLine> marked;
    for (std::size_t from = 0, to = 0; from < old.size() || to < now.size();) {
        const auto agreeAfter = [&](std::size_t removed, std::size_t added) {
            return from + removed < old.size() && to + added < now.size()
                       ? old[from + removed] == now[to + added]
                       : from + removed == old.size() && to + added == now.size();
        };
        std::size_t removed = 0;
        std::size_t distance = 0;
        while (!agreeAfter(removed, distance - removed))
            removed = removed == distance ? (++distance, 0) : removed + 1;
        for (std::size_t index = 0; index < distance; ++index)
            marked.push_back(index < removed ? MarkedLine{'-', old[from++]} : MarkedLine{'+', now[to++]});
        if (from < old.size()) {
            marked.push_back({' ', old[from++]});
            ++to;
        }
    }
    return marked;
}

std::string hunksOf(const std::vector<MarkedLine>& lines)
{
    constexpr std::size_t context = 3;
    std::vector<bool> shown(lines.size());
    for (std::size_t index = 0; index < lines.size(); ++index)
        if (lines[index].mark != ' ')
            std::fill(shown.begin() + std::ptrdiff_t(index - std::min(index, context)),
                      shown.begin() + std::ptrdiff_t(std::min(index + context + 1, lines.size())), true);
    std::string hunks;
    for (std::size_t index = 0, oldLine = 1, newLine = 1; index < lines.size();) {
        const std::size_t oldStart = oldLine;
        const std::size_t newStart = newLine;
        const bool isHunk = shown[index];
        std::string body;
        for (; index < lines.size() && shown[index] == isHunk; ++index) {
            const auto& [mark, text] = lines[index];
            oldLine += std::size_t(mark != '+');
            newLine += std::size_t(mark != '-');
            body += isHunk ? fmt::format("{}{}{}", mark, text,
                                         text.ends_with('\n') ? "" : "\n\\ No newline at end of file\n")
                           : "";
        }
        if (isHunk)
            hunks += fmt::format("@@ -{},{} +{},{} @@\n{}", oldStart, oldLine - oldStart, newStart, newLine - newStart,
                                 body);
    }
    return hunks;
}

} // namespace

std::string unifiedDiff(std::string name, std::string_view before, std::string_view after)
{
    // A tab tells patch where a name with spaces ends.
    name += contains(name, " ") ? "\t" : "";
    return fmt::format("--- a/{0}\n+++ b/{0}\n{1}", name,
                       hunksOf(markedLines(linesWithEnds(before), linesWithEnds(after))));
}

} // namespace cuatlas

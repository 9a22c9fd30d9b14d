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

/// One hunk, from the first line that differs to the last.
std::string hunkOf(std::string_view before, std::string_view after)
{
    constexpr std::size_t context = 3;
    const std::vector<std::string_view> old = linesWithEnds(before);
    const std::vector<std::string_view> now = linesWithEnds(after);
    const std::size_t shorter = std::min(old.size(), now.size());
    std::size_t head = 0;
    std::size_t tail = 0;
    while (head < shorter && old[head] == now[head])
        ++head;
    while (head + tail < shorter && old[old.size() - 1 - tail] == now[now.size() - 1 - tail])
        ++tail;
    const std::size_t first = head - std::min(head, context);
    const std::size_t leftOut = tail - std::min(tail, context);
    std::string hunk =
        fmt::format("@@ -{0},{1} +{0},{2} @@\n", first + 1, old.size() - leftOut - first, now.size() - leftOut - first);
    const auto add = [&](char mark, const std::vector<std::string_view>& lines, std::size_t from, std::size_t to) {
        for (; from < to; ++from)
            hunk += fmt::format("{}{}{}", mark, lines[from],
                                lines[from].ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
    };
    add(' ', old, first, head);
    add('-', old, head, old.size() - tail);
    add('+', now, head, now.size() - tail);
    add(' ', old, old.size() - tail, old.size() - leftOut);
    return hunk;
}

} // namespace

std::string unifiedDiff(std::string name, std::string_view before, std::string_view after)
{
    // A tab tells patch where a name with spaces ends.
    name += contains(name, " ") ? "\t" : "";
    return fmt::format("--- a/{0}\n+++ b/{0}\n{1}", name, hunkOf(before, after));
}

} // namespace cuatlas

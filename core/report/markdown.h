#pragma once

#include <string>
#include <string_view>
#include <vector>

// The parts of a comment in GitHub's Markdown. Whatever a name holds, it stays text.

namespace cuatlas {

/// A sentence, on one line. "@name" and "#12" in it notify nobody and link to nothing.
std::string markdownText(std::string_view text);
/// A name as a code span, for a table's cell. A very long one is cut short.
std::string markdownCode(std::string_view name);
/// The first row is the headings, and all cells are Markdown already. `alignment` has an 'l' or 'r' for each column.
std::string markdownTable(const std::vector<std::vector<std::string>>& rows, std::string_view alignment);

} // namespace cuatlas

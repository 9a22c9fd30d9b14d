#pragma once

#include <iosfwd>
#include <string>
#include <vector>

namespace cuatlas {

/// Columns of figures, right-aligned, and a last column of text.
class TextTable {
public:
    /// Rows to be appended to a table that has the headings.
    TextTable() = default;
    explicit TextTable(const std::vector<std::string>& headings) { add(headings); }

    void add(const std::vector<std::string>& cells);
    void append(TextTable rows);
    void write(std::ostream& out) const;

private:
    std::vector<std::size_t> m_widths;
    /// Runs of rows, with a NUL after each cell. A large library has a hundred thousand rows.
    std::vector<std::string> m_cells;
};

/// The headings of the figures without their capitals, and then that of the text where it is not among them.
std::vector<std::string> lowerHeadings(std::vector<std::string> figures, std::string text = {});

} // namespace cuatlas

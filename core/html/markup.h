#pragma once

#include <fmt/core.h>

#include <iosfwd>
#include <map>
#include <string>
#include <vector>

namespace cuatlas {

/// Markup, as opposed to text. Text gets into it only through `html`, which escapes it.
struct Html {
    std::string markup;

    Html& operator+=(const Html& more)
    {
        markup += more.markup;
        return *this;
    }
};

Html htmlText(std::string_view text);

/// `pattern` is markup with fmt's fields. Every argument that is not Html or a number is taken as text.
template <typename... Arguments>
Html html(const char* pattern, const Arguments&... arguments)
{
    [[maybe_unused]] const auto field = []<typename Argument>(const Argument& argument) {
        if constexpr (std::is_same_v<Argument, Html>)
            return argument.markup;
        else if constexpr (std::is_arithmetic_v<Argument>)
            return argument;
        else
            return htmlText(argument).markup;
    };
    return {fmt::format(fmt::runtime(pattern), field(arguments)...)};
}

/// A table that scrolls sideways on a narrow screen. The columns of `figures` are aligned to the right.
Html tableHtml(const std::vector<std::string>& names, const std::vector<std::string>& figures, const Html& rows);

/// Each of `lines` as a paragraph of that class.
Html paragraphsHtml(const std::vector<std::string>& lines, std::string_view className);

/// Nothing where `body` is empty.
Html sectionHtml(std::string_view id, std::string_view title, const Html& body);

struct Page {
    /// The body's template, in resources/html. Each {{name}} in it is one of `parts`.
    std::string body;
    std::string title;
    std::map<std::string_view, Html> parts;
    /// The script's files, each after those that it imports.
    std::vector<std::string> scripts;
    /// JSON for the script.
    std::string data;
};

/// One file with its style and script, whose policy forbids every request.
void writePage(std::ostream& out, const Page& page);

} // namespace cuatlas

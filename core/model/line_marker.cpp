#include "core/model/line_marker.h"

#include "core/base/text.h"

#include <charconv>

namespace cuatlas {

std::optional<LineMarker> parseLineMarker(std::string_view line)
{
    if (!line.starts_with("# "))
        return std::nullopt;
    const std::size_t open = line.find('"');
    const std::size_t close = line.rfind('"');
    const auto number = open < close ? parseNumber(trimmed(line.substr(2, open - 2))) : std::nullopt;
    if (!number)
        return std::nullopt;

    LineMarker marker{.line = int(*number)};
    for (std::size_t i = open + 1; i < close; ++i) {
        // As in a C string: a backslash comes before three octal digits, or before the character itself.
        unsigned code = 0;
        const char* const digits = line.data() + i + 1;
        if (line[i] == '\\' && i + 3 < close && std::from_chars(digits, digits + 3, code, 8).ptr == digits + 3) {
            marker.file += char(code);
            i += 3;
        } else {
            marker.file += line[line[i] == '\\' ? ++i : i];
        }
    }
    return marker;
}

} // namespace cuatlas

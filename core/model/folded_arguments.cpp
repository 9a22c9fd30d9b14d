#include "core/model/folded_arguments.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>

namespace cuatlas {
namespace {

bool isOfAName(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == ':';
}

bool tellsNothing(std::string_view name)
{
    constexpr std::array<std::string_view, 23> common{"thrust", "cub",    "cuda",      "std",       "cutlass", "cute",
                                                      "bool",   "char",   "short",     "int",       "long",    "float",
                                                      "double", "signed", "unsigned",  "const",     "void",    "true",
                                                      "false",  "lambda", "anonymous", "namespace", "volatile"};
    // What starts with "::" is a member of a template that came before.
    return name.front() == ':' || (name.front() >= '0' && name.front() <= '9') || name.starts_with("__") ||
           std::ranges::find(common, name.substr(0, name.find(':'))) != common.end();
}

} // namespace

std::string ellipsisFor(std::string_view text)
{
    // FNV-1a, since std::hash differs from one standard library to the next.
    std::uint32_t hash = 2166136261U;
    for (const char c : text)
        hash = (hash ^ static_cast<unsigned char>(c)) * 16777619U;
    return fmt::format("…#{:06x}", (hash >> 24U) ^ (hash & 0xFFFFFFU));
}

std::string_view usersNameIn(std::string_view arguments)
{
    for (std::size_t start = 0; start < arguments.size(); ++start) {
        const std::size_t first = start;
        while (start < arguments.size() && isOfAName(arguments[start]))
            ++start;
        const std::string_view name = arguments.substr(first, start - first);
        if (!name.empty() && !tellsNothing(name))
            return name.substr(name.rfind(':') + 1);
    }
    return {};
}

} // namespace cuatlas

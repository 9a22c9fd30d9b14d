#include "core/model/launch.h"

#include "core/base/text.h"

#include <algorithm>

namespace cuatlas {

std::uint64_t volumeOf(const Dim3& sides)
{
    constexpr std::uint64_t plenty = std::uint64_t(1) << 32;
    return std::min(std::uint64_t(sides[0]) * sides[1], plenty) * sides[2];
}

std::string sidesText(const Dim3& sides)
{
    return grouped(sides[0]) + (sides[1] != 1 || sides[2] != 1 ? "x" + grouped(sides[1]) : "") +
           (sides[2] != 1 ? "x" + grouped(sides[2]) : "");
}

} // namespace cuatlas

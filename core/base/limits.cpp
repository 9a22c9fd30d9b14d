#include "core/base/limits.h"

#include "core/base/input_error.h"
#include "core/base/text.h"

#include <fmt/core.h>

namespace cuatlas {

void requireAtMost(std::uint64_t count, std::uint64_t limit, std::string_view what)
{
    if (count > limit)
        throw InputError(fmt::format("{} {} are past the limit of {}", grouped(count), what, grouped(limit)));
}

} // namespace cuatlas

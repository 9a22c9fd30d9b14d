#pragma once

#include <string>
#include <string_view>

namespace cuatlas {

/// "…#3fa2c1", which stands for text that is left out of a name, and differs where that does.
std::string ellipsisFor(std::string_view text);

/// The first name in template arguments that is the user's own rather than that of Thrust, CUB or the like, such as
/// the functor of a thrust::transform. It is empty where there is none.
std::string_view usersNameIn(std::string_view arguments);

} // namespace cuatlas

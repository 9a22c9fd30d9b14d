#pragma once

#include <cstdint>

namespace cuatlas {

using Bytes = std::uint64_t;

} // namespace cuatlas

#pragma once

#include <string_view>

namespace cuatlas {

/// The bytes of the shared library that core/preload builds.
std::string_view preloadImage();

} // namespace cuatlas

#pragma once

#include <string_view>

namespace cuatlas {

/// The bytes of the library that core/recorder builds.
std::string_view recorderImage();

} // namespace cuatlas

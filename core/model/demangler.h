#pragma once

#include <optional>
#include <string>

namespace cuatlas {

/// Empty where `symbol` is no C++ name, is too long for the demangler, or spells out to more than `longestName`.
std::optional<std::string> runDemangler(const std::string& symbol);

} // namespace cuatlas

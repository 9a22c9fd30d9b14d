#pragma once

#include <string>

namespace cuatlas {

/// The change to one file as `patch -p1` and `git apply` read it. Line endings stay as they are.
std::string unifiedDiff(std::string name, std::string_view before, std::string_view after);

} // namespace cuatlas

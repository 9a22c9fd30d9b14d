#pragma once

#include <map>
#include <string>

namespace cuatlas {

/// What to set so that a child loads `library` after the user's own preloaded ones.
std::map<std::string, std::string> preloading(const std::string& library);

} // namespace cuatlas

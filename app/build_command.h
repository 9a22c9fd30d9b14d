#pragma once

#include <string>
#include <vector>

namespace cuatlas {

/// `cuatlas build`. `words` follow the command's name, and are bytes, since the user's command must get them unchanged.
int runBuild(int& argc, char** argv, const std::vector<std::string>& words);

} // namespace cuatlas

#pragma once

#include "core/build/project.h"

namespace cuatlas {

/// For sources that a project's build does not compile. Unless the project says why already, they get units with
/// default flags, and an entry in `unread` that says so and how to get the real ones.
void guessFlags(Project& project, const Words& sources, const std::string& folder);

/// "--set USE_CUDA=ON", for the switches that are off and look as if they brought CUDA in. Empty where there is none.
std::string switchesForCuda(const std::vector<ProjectOption>& options);

} // namespace cuatlas

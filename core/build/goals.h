#pragma once

#include "core/build/script_run.h"

namespace cuatlas {

/// Whether a goal of this name installs, tests or runs what was built.
bool isBeyondBuilding(std::string_view goal);

/// True, and fails the run, where one of the goals is such.
bool refusesGoals(ScriptRun& run, const Words& goals);

} // namespace cuatlas

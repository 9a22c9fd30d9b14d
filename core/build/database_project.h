#pragma once

#include "core/build/build_context.h"

namespace cuatlas {

/// From the survey's compile_commands.json alone. A command of a wrapper is watched, to see what it starts.
Project loadDatabaseProject(const BuildContext& context, const FolderSurvey& survey);

/// Whether a database that no build folder keeps current can stand for the build beside it.
bool standsForBuild(const BuildContext& context, const FolderSurvey& survey);

} // namespace cuatlas

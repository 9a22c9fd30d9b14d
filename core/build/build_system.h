#pragma once

#include "core/build/build_context.h"

namespace cuatlas {

/// What the build of a folder that has one compiles and links: as the user last ran it through us, or else as its build
/// files say. A failure is an entry in `Project::unread`. Throws InputError where there is no toolkit.
Project loadProject(BuildContext context, FolderSurvey survey);

/// Whether `loadProject` has anything to go by.
bool isProject(const FolderSurvey& survey, const BuildSettings& settings);

/// The survey of the project that a compile_commands.json describes, with that as its database.
FolderSurvey surveyOfDatabase(const std::string& path);

} // namespace cuatlas

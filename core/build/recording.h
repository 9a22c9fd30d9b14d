#pragma once

#include "core/build/build_context.h"

// The builds that the user ran through us, remembered outside their projects.

namespace cuatlas {

std::optional<Recording> findRecording(const std::string& project);
/// Throws InputError.
void storeRecording(const std::string& project, const Recording& recording);

/// Those of our variables that the build's own files name, or that matter to a compiler.
Environment environmentNamedIn(const std::vector<BuildInput>& inputs);

/// Such as "Makefile has changed". Empty where the same command would still start the same compiles.
std::string whatOutdates(const Recording& recording, const FolderSurvey& survey);

/// Where the recorded command is one of the usual ones, sets up the context and the survey so that asking the project's
/// build gives what that command would do today. Otherwise it returns false.
bool prepareToAskAgain(const Recording& recording, BuildContext& context, FolderSurvey& survey);

/// The recorded commands. They are not whole where they are outdated.
Project projectFromRecording(const Recording& recording, const FolderSurvey& survey, const std::string& outdated);

/// "cuatlas build -- make -j".
std::string recordingCommand(const ShellCommand& command);

} // namespace cuatlas

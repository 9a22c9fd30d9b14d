#pragma once

#include "core/build/build_context.h"

namespace cuatlas {

/// Takes the commands from a dry run of make where that shows them all, and else from its build.
Project loadMakeProject(const BuildContext& context, const FolderSurvey& survey);

/// Configures it as the user last did, and watches its build.
Project loadAutotoolsProject(const BuildContext& context, const FolderSurvey& survey);

} // namespace cuatlas

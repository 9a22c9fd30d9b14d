#pragma once

#include "core/build/build_context.h"

namespace cuatlas {

/// Watches setup.py build its extensions, with the Python that is first on PATH. Variables go into its environment.
Project loadPythonProject(const BuildContext& context, const FolderSurvey& survey);

} // namespace cuatlas

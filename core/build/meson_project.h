#pragma once

#include "core/build/build_context.h"

namespace cuatlas {

/// Sets it up in our cache folder, with the options of the user's build folder if there is one.
Project loadMesonProject(const BuildContext& context, const FolderSurvey& survey);

} // namespace cuatlas

#pragma once

#include "core/build/build_context.h"

namespace cuatlas {

/// From the user's build folder where that is current and shows all. Otherwise it is configured in our cache folder,
/// with the chosen preset or else that build folder's settings.
Project loadCMakeProject(const BuildContext& context, const FolderSurvey& survey);

} // namespace cuatlas

#pragma once

#include "core/build/script_run.h"

namespace cuatlas {

/// Has `script` find the commands of the survey's first build, unless the cache has them for `key`, this environment
/// and all the files that the last run read.
Project runBuildScripts(const BuildContext& context, const Toolkit& toolkit, const FolderSurvey& survey, Words key,
                        const std::function<void(ScriptRun&)>& script);

} // namespace cuatlas

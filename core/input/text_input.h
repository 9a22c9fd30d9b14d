#pragma once

#include "core/job/job.h"

namespace cuatlas {

/// PTX, a build log or a saved report. `path` is empty for text that is in no file. Throws InputError where it is none
/// of them.
Snapshot mapText(Job& job, const std::string& name, const std::string& path, const std::string& text);

} // namespace cuatlas

#pragma once

#include "core/input/input_file.h"

namespace cuatlas {

/// Maps cubins, fatbins, objects, archives, libraries, executables and Python wheels.
Snapshot mapBinaries(Job& job, const std::vector<InputFile>& files);

} // namespace cuatlas

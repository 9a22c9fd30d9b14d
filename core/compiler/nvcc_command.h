#pragma once

#include "core/compiler/cuda_command.h"

namespace cuatlas {

/// `CudaCommand::read` for nvcc's spelling of the options.
void readNvccArguments(CudaCommand& command, const Words& arguments);

} // namespace cuatlas

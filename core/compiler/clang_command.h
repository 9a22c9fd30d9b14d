#pragma once

#include "core/compiler/cuda_command.h"

namespace cuatlas {

/// `CudaCommand::read` for clang's spelling of the options.
void readClangArguments(CudaCommand& command, const Words& arguments);

} // namespace cuatlas

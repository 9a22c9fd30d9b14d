#pragma once

#include "core/compiler/toolkit.h"

namespace cuatlas {

/// Takes another toolkit's headers and libraries out of a command that is to run with `toolkit`.
void swapToolkit(CudaCommand& command, const Toolkit& toolkit);

} // namespace cuatlas

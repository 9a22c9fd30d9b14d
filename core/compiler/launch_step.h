#pragma once

#include "core/compiler/step.h"

namespace cuatlas {

/// The function that stands for each launch in `dumpHostCode`. Its arguments are the kernel, or null where the next
/// kernel that is called is meant, the three sides of the grid and of the block, and the dynamic shared bytes.
constexpr std::string_view launchMarker = "cuatlas_launch";

/// GCC's own listing of the source's host code, once constants are folded and small functions inlined. Throws
/// InputError where there is none.
std::string dumpHostCode(const StepContext& context, const CudaCommand& command, const CodeTarget& target);

} // namespace cuatlas

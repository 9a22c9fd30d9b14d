#pragma once

#include "core/source/compiled_code.h"

namespace cuatlas {

/// A prediction of a source's __constant__ bank and its kernels' parameters, for while a slow compile runs. Its shared
/// and global memory are not known. It has no code where the source does not compile, or where an overflow is in doubt.
CompiledCode draftOf(const StepContext& context, const CudaCommand& command, const CodeTarget& target);

} // namespace cuatlas

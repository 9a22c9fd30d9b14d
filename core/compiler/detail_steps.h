#pragma once

#include "core/compiler/step.h"

namespace cuatlas {

// Compiles that are only asked what the real one does not say. None of them decides a final size. All throw InputError
// as those of nvcc_steps.h do, and give no PTX where they fail.

/// PTX with the debug records of -G.
StepResult compileForTypes(const StepContext& context, const CudaCommand& command, const CodeTarget& target);

/// The same for a source that nvcc refuses for a kernel's parameters. In a copy of its preprocessed text, the kernels
/// become plain functions, which have no such limit.
StepResult compileKernelsAsFunctions(const StepContext& context, const CudaCommand& command, const CodeTarget& target);

/// The real compile's PTX, with lines.
StepResult compileForLines(const StepContext& context, const CudaCommand& command, const CodeTarget& target);

/// A cudaMemcpyToSymbol whose size and offset are constants, and lead past the end of its first argument.
struct CopyPastEnd {
    std::string file;
    int line = 0;
    Bytes symbolSize = 0;
    Bytes end = 0;
};

/// The compiler works the sizes out.
std::vector<CopyPastEnd> findCopiesPastEnd(const StepContext& context, const CudaCommand& command,
                                           const CodeTarget& target);

/// PTX in a fraction of the time. It declares the same parameters and file-scope constants, and more of all else.
StepResult compileUnoptimised(const StepContext& context, const CudaCommand& command, const CodeTarget& target);

/// An object with the real one's host symbols, and device code that is good for nothing else.
StepResult compileForHostSymbols(const StepContext& context, const CudaCommand& command, const CodeTarget& target);

} // namespace cuatlas

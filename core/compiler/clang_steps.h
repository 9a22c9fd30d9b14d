#pragma once

#include "core/compiler/step.h"

namespace cuatlas {

/// As `compileDeviceCode`, for a command of clang's. There are no declarations.
StepResult compileWithClang(const StepContext& context, const CudaCommand& command, const CodeTarget& target);

/// "clang 19.1". Throws InputError.
std::string describeClang(const CudaCommand& command);

/// What the command compiles for where it names no architecture, or a keyword. Throws InputError.
std::vector<CodeTarget> resolveClangArchitectures(const CudaCommand& command);

/// clang with the command's flags, for device code alone.
Words clangForDevice(const CudaCommand& command);

} // namespace cuatlas

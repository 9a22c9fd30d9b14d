#pragma once

#include "core/compiler/plain_paths.h"
#include "core/compiler/step.h"

namespace cuatlas {

// What the steps that run nvcc share.

/// `cachedStep` for one that reads the command's source.
StepResult cachedOnSource(const StepContext& context, const PlainPaths& plain, const Words& arguments,
                          const std::function<void(Step&)>& make);

Words nvccWithFlags(const StepContext& context, const CudaCommand& command);
/// Whether a command of nvcc's plan is one of the two that make its host code.
bool isHostFrontEnd(const Words& command);
std::string gencode(const CodeTarget& target);
/// Thrust and CUB name their namespaces after all the architectures of a build, although we compile for one.
Words wholeArchList(const CudaCommand& command);

} // namespace cuatlas

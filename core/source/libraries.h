#pragma once

#include "core/compiler/cuda_command.h"
#include "core/model/module.h"

namespace cuatlas {

/// Whether a file that the command reads is the toolkit's, the system's, under -isystem, or in a folder such as
/// third_party that does not hold the command's own source.
bool isInLibrary(const std::string& file, const CudaCommand& command);

/// Marks the variables and kernels that such files declare.
void markLibraries(Module& module, const CudaCommand& command);

/// The line of the user's `files` that names the most of a library's kernel, such as
/// "cub::DeviceRadixSort::SortPairs(". Empty where none does, or where several are as good.
std::optional<Declaration> usersCallOf(const Function& kernel, const Words& files);

} // namespace cuatlas

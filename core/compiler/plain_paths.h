#pragma once

#include "core/compiler/cache.h"
#include "core/compiler/cuda_command.h"

namespace cuatlas {

/// nvcc runs its tools through a shell, and does not escape all that a path can hold: a quote breaks the command, and a
/// backtick runs one. This gives it plain stand-ins in the cache for such paths.
class PlainPaths {
public:
    /// Throws InputError.
    explicit PlainPaths(CudaCommand command);

    const CudaCommand& command() const { return m_command; }
    /// Puts the real paths back into what a step made of `command`.
    StepResult withRealPaths(StepResult result) const;

private:
    CudaCommand m_command;
    std::string m_standInSource;
    /// Each link, and the include folder that it leads to.
    std::map<std::string, std::string> m_folders;
};

/// Whether nvcc can take it as the name of a file.
bool isPlainForNvcc(std::string_view path);

} // namespace cuatlas

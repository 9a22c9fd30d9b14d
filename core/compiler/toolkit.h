#pragma once

#include "core/compiler/cuda_command.h"
#include "core/system/process.h"

namespace cuatlas {

struct Toolkit {
    std::string nvcc;
    /// The folder that holds bin/nvcc.
    std::string folder;
    ToolkitVersion version = 0;
    /// Changes whenever the compiler does, for cache keys.
    std::string identity;
    /// Where a device link finds libcudadevrt.
    std::vector<std::string> libraryFolders;
    std::vector<std::string> includeFolders;
};

/// The toolkit in the `chosen` folder, or else the one of the project's compiler if that exists here, or else the
/// first of `nvccCandidates`. Throws InputError, with what to do next, where there is none.
Toolkit findToolkit(const std::string& chosen, const std::string& projectCompiler = {});

/// For work that can do without one. It still throws where a chosen folder has none.
std::optional<Toolkit> toolkitIfAny(const std::string& chosen);

/// Those named by CUDACXX, CUDA_HOME and CUDA_PATH, those on PATH, and those under /usr/local and /opt.
std::vector<std::string> nvccCandidates();

/// Throws InputError where `nvcc` does not answer as one.
Toolkit describeToolkit(const std::string& nvcc);

/// Each of `nvccCandidates` that works, once. The default one is first.
std::vector<Toolkit> findAllToolkits();

/// A quick question. The answer is remembered for as long as the file stays the same, since a live update asks again
/// after every save.
ProcessResult askCompiler(const std::string& compiler, const Words& arguments);

bool compilesFor(const Toolkit& toolkit, Arch arch);

/// What nvcc compiles for with -arch=`keyword`, or with no -arch where that is empty. Throws InputError.
std::vector<CodeTarget> resolveArchKeyword(const Toolkit& toolkit, const std::string& keyword);

} // namespace cuatlas

#pragma once

#include "core/compiler/step.h"
#include "core/model/symbol_graph.h"

// Each step runs nvcc in a scratch folder, unless the cache has its result. All throw InputError where the cache folder
// cannot be written. The last of a result's commands is the one whose exit code and output count.

namespace cuatlas {

/// Device code only, for one architecture. The PTX and the declarations survive a refusal by ptxas.
StepResult compileDeviceCode(const StepContext& context, const CudaCommand& command, const CodeTarget& target);

/// ptxas alone, with the command's flags.
StepResult assemblePtx(const StepContext& context, const CudaCommand& command, const std::string& ptx, Arch arch);

/// Only the front end's pass over the host code, which lists the device symbols that it uses. nvlink drops the others.
StepResult scanHostCode(const StepContext& context, const CudaCommand& command);
/// Those symbols, as they are called in the device code of `compile`. Empty where the scan failed.
std::optional<HostReferences> hostReferencesOf(const StepResult& scan, const StepResult& compile);

/// The whole compile to an object with LTO-IR. Nothing less will do for a link that optimises across files.
StepResult compileForLinkTimeOptimisation(const StepContext& context, const CudaCommand& command);

/// A file that exists, or else the contents of an object to write.
struct LinkFile {
    std::string path;
    std::string contents;
};

StepResult linkDeviceCode(const StepContext& context, const CudaCommand& command, const std::vector<LinkFile>& files,
                          Arch arch);

} // namespace cuatlas

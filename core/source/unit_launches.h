#pragma once

#include "core/source/compiled_code.h"
#include "core/source/host_launches.h"

namespace cuatlas {

/// The launches in one unit of a project.
struct UnitLaunches {
    /// That of its modules.
    std::string name;
    HostLaunches host;
    /// Its kernels that no other file can name.
    std::set<std::string> privateKernels;
    /// The files that were read for it.
    Words files;
    /// Its command names no architecture, so its PTX is what runs on a newer GPU.
    bool isForAnyGpu = false;
    std::vector<Arch> archs;
    /// Why its launches are not known; empty where they are.
    std::string fault;
};

/// Whether the user's files in that compile have anything to read, which is far quicker to tell than to read it.
bool mayLaunch(const CudaCommand& command, const CompiledCode& compiled);
UnitLaunches readLaunches(const StepContext& context, const CudaCommand& command, const CodeTarget& target,
                          const CompiledCode& compiled, const KernelNames& kernels);

/// Gives each kernel its launches. Host sources in the folders among `inputs` may hold an opt-in.
void addLaunches(Snapshot& snapshot, const std::vector<UnitLaunches>& units, const std::vector<std::string>& inputs);

} // namespace cuatlas

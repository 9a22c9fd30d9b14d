#pragma once

#include "core/model/module.h"
#include "core/model/sm_limits.h"

// What the driver accepts of a launch.

namespace cuatlas {

/// One reason why a launch cannot succeed.
struct LaunchFault {
    enum class Cause : std::uint8_t {
        EmptySide,
        Threads,
        BlockDepth,
        GridSide,
        LaunchBound,
        RequiredBlock,
        Registers,
        ClusterGrid,
        /// Static and dynamic together are more than the GPU has for a block.
        SharedPastGpu,
        /// The opt-in itself asks for that, and so has no effect.
        OptInPastGpu,
        SharedPastOptIn,
        SharedWithoutOptIn,
    };

    Cause cause = Cause::Threads;
    std::uint64_t asked = 0;
    std::uint64_t most = 0;

    bool isOfShared() const { return cause >= Cause::SharedPastGpu; }
};

enum class LaunchOutcome : std::uint8_t {
    /// As far as its known figures go.
    Works,
    /// It fails if it happens as we see it, but correct code can look the same.
    Doubtful,
    Fails,
};

/// The GPU that it ran on, or else the module's. Null where its limits are not known.
const SmLimits* smOf(const Module& module, const Launch& launch);
/// The kernel's static shared memory without the reserved bytes; empty where it is not known.
std::optional<Bytes> staticSharedOf(const Function& kernel);

/// By the figures alone, whatever a driver said.
std::vector<LaunchFault> faultsOf(const Module& module, const Function& kernel, const Launch& launch);
/// For a run, the driver's word.
LaunchOutcome outcomeOf(const Module& module, const Function& kernel, const Launch& launch);

/// Works out each kernel's `atLaunch`, once its launches or its shared memory have changed.
void settleLaunches(Module& module);

} // namespace cuatlas

#pragma once

#include "core/model/launch_rules.h"

namespace cuatlas {

/// What one block takes.
struct BlockNeeds {
    int registers = 0;
    /// Static and dynamic, without the driver's reserved bytes.
    Bytes shared = 0;
    int threads = 0;
};

/// How many blocks of one launch each resource allows on an SM, with the most shared memory carved out.
struct Occupancy {
    int byThreads = 0;
    int byRegisters = 0;
    int byShared = 0;
    int byBlockSlots = 0;

    int blocks() const;
    /// Of "threads", "registers", "shared memory" and "block slots".
    std::vector<std::string> limitedBy() const;
};

Occupancy occupancyOf(const SmLimits& sm, const BlockNeeds& needs);
/// The share of the SM's warps that are resident.
double residentShare(const SmLimits& sm, const BlockNeeds& needs);

/// What a block would have to give up for one more to fit.
struct Saving {
    int registers = 0;
    Bytes shared = 0;
};

/// Empty where no saving would do.
std::optional<Saving> savingForNextBlock(const SmLimits& sm, const BlockNeeds& needs);
/// "24 bytes less shared memory gives one more block."
std::string savingText(const Saving& saving);
/// That, and how much more a block can take before one is lost.
std::vector<std::string> nextStepsOf(const SmLimits& sm, const BlockNeeds& needs);

/// A kernel's blocks on an SM.
struct Residency {
    const SmLimits* sm = nullptr;
    BlockNeeds needs;
    /// The block size or the dynamic shared memory is not known, so the best is assumed.
    bool isBestCase = false;

    Occupancy occupancy() const { return occupancyOf(*sm, needs); }
    double share() const { return residentShare(*sm, needs); }
};

/// Empty for a launch that does not work, and where the kernel's figures or its GPU's are not known.
std::optional<Residency> residencyOf(const Module& module, const Function& kernel, const Launch& launch);
/// The lowest of its launches, or where none is known, the best that it can have.
std::optional<Residency> residencyOf(const Module& module, const Function& kernel);

} // namespace cuatlas

#pragma once

#include "core/model/arch.h"

#include <vector>

// What a watched run of the user's program did with device memory. Its launches are with their kernels.

namespace cuatlas {

struct MemoryUse {
    enum class Kind : std::uint8_t {
        /// These five are of one host function each.
        Allocation,
        Pool,
        Mapped,
        Managed,
        Array,
        /// What is left of the driver's blocks and of the pools.
        BlockSpare,
        PoolSpare,
        Context,
        Stack,
        Code,
        Globals,
        /// What else the driver took while it loaded modules.
        Loading,
        Unknown,
    };

    Kind kind = Kind::Unknown;
    Bytes size = 0;
    /// The host function that allocated, and those that called it. Empty where they are not known.
    std::string function;
    std::vector<std::string> callers;
    std::uint64_t allocations = 0;
    /// For managed memory, what was asked for. `size` is what the driver's count leaves for it on the device.
    Bytes asked = 0;

    bool isAllocated() const { return kind <= Kind::Array; }
};

struct MemoryMoment {
    /// Since the process started CUDA.
    std::uint64_t milliseconds = 0;
    /// The driver's count. The sizes of `uses` add up to it, largest first.
    Bytes total = 0;
    std::vector<MemoryUse> uses;
};

/// The last allocation that failed.
struct FailedAllocation {
    Bytes size = 0;
    std::string function;
    /// How many failed in all.
    std::uint64_t count = 0;
    MemoryMoment held;
    /// The program then failed. A caching allocator frees what it keeps, tries again and goes on.
    bool isFatal = false;
};

struct MemorySample {
    std::uint64_t milliseconds = 0;
    Bytes total = 0;
};

/// One process on one GPU.
struct ProcessMemory {
    /// Unique in its run: "python3", "python3 (2)".
    std::string process;
    int device = 0;
    std::string gpu;
    Arch arch;
    Bytes capacity = 0;
    /// The driver's count is the whole device's, since it would not tell the processes apart.
    bool countsOthers = false;
    MemoryMoment peak;
    std::optional<FailedAllocation> failed;
    /// Each holds until the next.
    std::vector<MemorySample> timeline;
};

struct Run {
    std::vector<std::string> command;
    /// One of the two.
    std::optional<int> exitCode;
    std::optional<int> signal;
    /// The highest peak first.
    std::vector<ProcessMemory> memory;

    /// Adds the processes of another run, and keeps its own command.
    void operator+=(const Run& more);
};

} // namespace cuatlas

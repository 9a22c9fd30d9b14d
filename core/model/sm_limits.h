#pragma once

#include "core/model/arch.h"

#include <span>

namespace cuatlas {

/// What one multiprocessor (SM) of an architecture holds.
struct SmLimits {
    int arch = 0;
    int threads = 0;
    int blocks = 0;
    Bytes shared = 0;
    /// Static and dynamic together, for one block that opts in.
    Bytes sharedOptIn = 0;
    /// A well-known GPU of this architecture, and its number of SMs; empty and 0 where we name none.
    std::string_view example;
    int exampleSms = 0;

    Bytes reservedShared() const { return arch >= 80 ? 1024 : 0; }
    Bytes sharedUnit() const { return arch >= 80 ? 128 : 256; }
    /// How many warps fit its registers, at so many for each thread.
    int warpsAllowedBy(int registers) const;
    /// The largest block that so many registers for each thread allow.
    int blockCapOf(int registers) const;
};

constexpr int threadsPerWarp = 32;
constexpr int largestBlock = 1024;
constexpr Bytes sharedWithoutOptIn = 49152;

/// In ascending order of architecture.
std::span<const SmLimits> allSmLimits();
/// Null for an architecture that is not in the table.
const SmLimits* smLimitsOf(std::optional<Arch> arch);
/// The most shared memory that a block can have on any GPU.
Bytes largestSharedOptIn();

} // namespace cuatlas

#pragma once

#include "core/model/arch.h"

#include <array>

namespace cuatlas {

using Dim3 = std::array<std::uint32_t, 3>;

/// x times y times z, or a number past every limit where that is more.
std::uint64_t volumeOf(const Dim3& sides);
/// "256", or "16x16".
std::string sidesText(const Dim3& sides);

/// One shape in which a kernel is launched. An empty figure is not known.
struct Launch {
    enum class From : std::uint8_t { Source, JitCache, Run };
    /// Whether the program raises the kernel's limit on dynamic shared memory.
    enum class OptIn : std::uint8_t {
        None,
        /// Not in the code that was read, but other code could.
        MaybeElsewhere,
        /// To `optInBytes`.
        Known,
        /// It does or may, to a size that only the run knows.
        Unknown,
    };

    From from = From::Source;
    std::optional<Dim3> block;
    /// In a run, the largest.
    std::optional<Dim3> grid;
    std::optional<Bytes> dynamicShared;
    OptIn optIn = OptIn::None;
    Bytes optInBytes = 0;

    // Of a source.
    std::string file;
    int line = 0;
    /// A test at run time can keep it from happening.
    bool isGuarded = false;
    /// The shared memory for a block on a larger GPU, where it may be meant for that alone; else 0.
    Bytes roomElsewhere = 0;

    /// Triton's num_stages; else 0.
    int stages = 0;

    // Of a run.
    std::optional<Arch> gpu;
    std::optional<Dim3> cluster;
    std::optional<std::uint64_t> count;
    /// How many of those were nodes of a graph.
    std::uint64_t inGraphs = 0;
    /// The driver's name for why it refused; empty where it did not.
    std::string error;

    bool operator==(const Launch&) const = default;
};

} // namespace cuatlas

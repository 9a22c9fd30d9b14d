#pragma once

#include <cstdint>
#include <vector>

namespace cuatlas {

constexpr std::uint32_t wordBytes = 4;

enum class ChaseSpace : std::uint8_t { Constant, Global, Shared };

/// Distinct byte offsets of words, in the order in which they are read. The first follows the last.
using Route = std::vector<std::uint32_t>;

/// Times dependent reads: on a GPU, or in a test on a simulated cache. See kernel_contract.h for the counts.
class Chaser {
public:
    virtual ~Chaser() = default;

    /// Cycles a read for one thread that follows `route`, once the caches are warm.
    virtual double chase(ChaseSpace space, const Route& route) = 0;
    /// Cycles a read for a warp whose lanes share out `addresses` neighbouring words.
    virtual double diverge(ChaseSpace space, std::uint32_t addresses) = 0;
    /// The cycles of each constant read along `route`, from cold caches.
    virtual std::vector<std::uint32_t> firstReads(const Route& route) = 0;
    /// The share of a short while for which other work had the GPU.
    virtual double interrupted() = 0;
};

} // namespace cuatlas

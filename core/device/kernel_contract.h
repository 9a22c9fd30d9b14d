#pragma once

// What the probe kernels and the host agree on.

namespace cuatlas::kernels {

/// The chain fills the whole __constant__ bank. Each word holds the byte offset of the next word to read.
constexpr unsigned chainBytes = 65536;
/// The most static shared memory that every architecture allows.
constexpr unsigned sharedChainBytes = 49152;
/// A chase makes this many reads to warm the caches, then times as many again.
constexpr unsigned chaseReads = 4096;
/// Reads that are timed one by one, with the caches cold.
constexpr unsigned firstReads = 512;
/// How long the kernel that looks for other work on the GPU runs.
constexpr unsigned watchNanoseconds = 40'000'000;

} // namespace cuatlas::kernels

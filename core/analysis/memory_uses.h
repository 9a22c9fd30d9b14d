#pragma once

#include "core/model/run.h"

// The words for a run's device memory.

namespace cuatlas {

/// "552,402,944 bytes (527 MiB)".
std::string memoryText(Bytes size);
/// "cudaMalloc", "context", "unknown".
std::string_view useKindLabel(MemoryUse::Kind kind);
/// Its function, or else what it is.
std::string useLabel(const MemoryUse& use);
/// "train (2 GiB), context (250 MiB) and stack reserve (264 MiB)".
std::string largestUsesText(const MemoryMoment& moment);
/// "python3 on NVIDIA H100", with the device's number unless it is 0.
std::string processLabel(const ProcessMemory& memory);

} // namespace cuatlas

#pragma once

#include "core/binary/fatbin.h"

#include <stop_token>

namespace cuatlas {

/// Searches bytes that no table describes for fatbin containers, bare cubins and bare zstd frames, and gives each as a
/// container. A bare one has no architecture, and only unpacking tells whether a frame holds a cubin.
std::vector<FatbinContainer> scanForDeviceCode(const FileSlice& bytes, const std::stop_token& stop);

} // namespace cuatlas

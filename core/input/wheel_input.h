#pragma once

#include "core/input/binary_input.h"

namespace cuatlas {

/// Maps the binaries in a Python wheel. They are unpacked into the cache folder for as long as that takes.
Snapshot mapWheel(Job& job, const InputFile& wheel);

} // namespace cuatlas

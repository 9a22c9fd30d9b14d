#pragma once

#include <string>

// Values for INCLUDES, which nvcc passes to the preprocessor. They define include guards, to make small compiles quick.

namespace cuatlas::test {

/// No test uses that header, which takes a third of the time.
constexpr const char* withoutSpecialFunctions = "-D_GLIBCXX_BITS_SPECFUN_H";

/// For kernels that call no mathematics, atomics or intrinsics. Reading those headers is nearly half of the time.
inline std::string withoutDeviceLibrary()
{
    std::string flags = "-D__DEVICE_FUNCTIONS_HPP__";
    for (const std::string header :
         {"MATH_FUNCTIONS", "DEVICE_DOUBLE_FUNCTIONS", "DEVICE_ATOMIC_FUNCTIONS", "SM_20_ATOMIC_FUNCTIONS",
          "SM_32_ATOMIC_FUNCTIONS", "SM_60_ATOMIC_FUNCTIONS", "SM_20_INTRINSICS", "SM_30_INTRINSICS",
          "SM_32_INTRINSICS", "SM_61_INTRINSICS", "SM_70_RT", "SM_80_RT", "SM_90_RT", "SM_100_RT",
          "TEXTURE_INDIRECT_FUNCTIONS", "SURFACE_INDIRECT_FUNCTIONS"})
        flags += " -D__" + header + "_H__";
    return flags;
}

} // namespace cuatlas::test

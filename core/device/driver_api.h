#pragma once

#include <cstddef>

// The few parts of the CUDA driver API that the probe uses, so that it builds with no toolkit.
// A test holds them against cuda.h.

namespace cuatlas::cuda {

using Device = int;
using Address = unsigned long long;
using Context = struct OpaqueContext*;
using Module = struct OpaqueModule*;
using Function = struct OpaqueFunction*;
using Stream = struct OpaqueStream*;

enum class Result : unsigned {
    Success = 0,
    InvalidValue = 1,
    OutOfMemory = 2,
    StubLibrary = 34,
    NoDevice = 100,
    InvalidImage = 200,
    NoBinaryForGpu = 209,
    InvalidPtx = 218,
    NotFound = 500,
    DriverMismatch = 803,
};

enum class DeviceAttribute : unsigned {
    ThreadsPerBlock = 1,
    SharedPerBlock = 8,
    ConstantMemory = 9,
    WarpSize = 10,
    RegistersPerBlock = 12,
    SmCount = 16,
    ThreadsPerSm = 39,
    Major = 75,
    Minor = 76,
    SharedPerSm = 81,
    RegistersPerSm = 82,
    SharedOptIn = 97,
    SharedReserved = 111,
};

enum class FunctionAttribute : unsigned { MaxThreads = 0, Shared = 1, Constant = 2, Local = 3, Registers = 4 };

enum class Limit : unsigned { StackSize = 0 };

// X(name, parameters...): each returns a Result. cuDriverGetVersion comes first, since every driver has it.
#define CUATLAS_DRIVER_ENTRY_POINTS(X)                                                                                 \
    X(cuDriverGetVersion, int*)                                                                                        \
    X(cuInit, unsigned)                                                                                                \
    X(cuGetErrorString, Result, const char**)                                                                          \
    X(cuDeviceGetCount, int*)                                                                                          \
    X(cuDeviceGet, Device*, int)                                                                                       \
    X(cuDeviceGetName, char*, int, Device)                                                                             \
    X(cuDeviceGetAttribute, int*, DeviceAttribute, Device)                                                             \
    X(cuDeviceTotalMem_v2, std::size_t*, Device)                                                                       \
    X(cuDevicePrimaryCtxRetain, Context*, Device)                                                                      \
    X(cuDevicePrimaryCtxRelease_v2, Device)                                                                            \
    X(cuCtxSetCurrent, Context)                                                                                        \
    X(cuCtxGetLimit, std::size_t*, Limit)                                                                              \
    X(cuCtxSetLimit, Limit, std::size_t)                                                                               \
    X(cuMemGetInfo_v2, std::size_t*, std::size_t*)                                                                     \
    X(cuMemAlloc_v2, Address*, std::size_t)                                                                            \
    X(cuMemFree_v2, Address)                                                                                           \
    X(cuMemcpyHtoD_v2, Address, const void*, std::size_t)                                                              \
    X(cuMemcpyDtoH_v2, void*, Address, std::size_t)                                                                    \
    X(cuModuleLoadData, Module*, const void*)                                                                          \
    X(cuModuleUnload, Module)                                                                                          \
    X(cuModuleGetFunction, Function*, Module, const char*)                                                             \
    X(cuModuleGetGlobal_v2, Address*, std::size_t*, Module, const char*)                                               \
    X(cuFuncGetAttribute, int*, FunctionAttribute, Function)                                                           \
    X(cuLaunchKernel, Function, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, Stream, void**,  \
      void**)

struct EntryPoints {
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a declarator's name.
#define CUATLAS_DECLARE(name, ...) Result (*name)(__VA_ARGS__) = nullptr;
    CUATLAS_DRIVER_ENTRY_POINTS(CUATLAS_DECLARE)
#undef CUATLAS_DECLARE
};

} // namespace cuatlas::cuda

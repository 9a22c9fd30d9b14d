// Compiles only if core/device/driver_api.h agrees with the toolkit's cuda.h.

#include "core/device/driver_api.h"

#include <cuda.h>
#include <type_traits>

namespace cuatlas::cuda {

/// cuda.h's type for one of ours.
template <typename T>
struct Theirs {
    using Type = T;
};
template <typename T>
struct Theirs<T*> {
    using Type = typename Theirs<T>::Type*;
};
#define SAME_TYPE(ours, theirs)                                                                                        \
    template <>                                                                                                        \
    struct Theirs<ours> {                                                                                              \
        static_assert(sizeof(ours) == sizeof(theirs));                                                                 \
        using Type = theirs;                                                                                           \
    };
SAME_TYPE(Result, CUresult)
SAME_TYPE(Context, CUcontext)
SAME_TYPE(Module, CUmodule)
SAME_TYPE(Function, CUfunction)
SAME_TYPE(Stream, CUstream)
SAME_TYPE(DeviceAttribute, CUdevice_attribute)
SAME_TYPE(FunctionAttribute, CUfunction_attribute)
SAME_TYPE(Limit, CUlimit)

template <typename... Parameters>
using Signature = CUresult(typename Theirs<Parameters>::Type...);
#define SAME_SIGNATURE(name, ...) static_assert(std::is_same_v<decltype(::name), Signature<__VA_ARGS__>>, #name);
CUATLAS_DRIVER_ENTRY_POINTS(SAME_SIGNATURE)

#define SAME(ours, theirs) static_assert(unsigned(ours) == unsigned(theirs), #theirs)
SAME(Result::Success, CUDA_SUCCESS);
SAME(Result::InvalidValue, CUDA_ERROR_INVALID_VALUE);
SAME(Result::OutOfMemory, CUDA_ERROR_OUT_OF_MEMORY);
SAME(Result::StubLibrary, CUDA_ERROR_STUB_LIBRARY);
SAME(Result::NoDevice, CUDA_ERROR_NO_DEVICE);
SAME(Result::InvalidImage, CUDA_ERROR_INVALID_IMAGE);
SAME(Result::NoBinaryForGpu, CUDA_ERROR_NO_BINARY_FOR_GPU);
SAME(Result::InvalidPtx, CUDA_ERROR_INVALID_PTX);
SAME(Result::NotFound, CUDA_ERROR_NOT_FOUND);
SAME(Result::DriverMismatch, CUDA_ERROR_SYSTEM_DRIVER_MISMATCH);
SAME(DeviceAttribute::ThreadsPerBlock, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
SAME(DeviceAttribute::SharedPerBlock, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK);
SAME(DeviceAttribute::ConstantMemory, CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY);
SAME(DeviceAttribute::WarpSize, CU_DEVICE_ATTRIBUTE_WARP_SIZE);
SAME(DeviceAttribute::RegistersPerBlock, CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK);
SAME(DeviceAttribute::SmCount, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
SAME(DeviceAttribute::ThreadsPerSm, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR);
SAME(DeviceAttribute::Major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
SAME(DeviceAttribute::Minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
SAME(DeviceAttribute::SharedPerSm, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR);
SAME(DeviceAttribute::RegistersPerSm, CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR);
SAME(DeviceAttribute::SharedOptIn, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
SAME(DeviceAttribute::SharedReserved, CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK);
SAME(FunctionAttribute::MaxThreads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
SAME(FunctionAttribute::Shared, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
SAME(FunctionAttribute::Constant, CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES);
SAME(FunctionAttribute::Local, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES);
SAME(FunctionAttribute::Registers, CU_FUNC_ATTRIBUTE_NUM_REGS);
SAME(Limit::StackSize, CU_LIMIT_STACK_SIZE);

} // namespace cuatlas::cuda

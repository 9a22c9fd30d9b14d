#pragma once

#include "core/recorder/protocol.h"

// The little that the recorder uses of the driver and CUPTI, so that it builds without their headers. The tests drive
// it from a stand-in that is built on the real ones.

namespace cuatlas::recorder {

/// A context, stream, function, module, graph or device address.
using Handle = std::uint64_t;

constexpr int success = 0;
constexpr int outOfMemory = 2;
constexpr int shuttingDown = 4;

/// What CUPTI says of a call of the driver.
struct ApiCall {
    int isExit;
    const char* name;
    const void* parameters;
    const int* result;
    const char* symbol;
    Handle context;
    std::uint32_t contextId;
    /// Kept from the call's entry to its exit.
    std::uint64_t* kept;

    template <typename Parameters>
    const Parameters& as() const
    {
        return *static_cast<const Parameters*>(parameters);
    }
    bool succeeded() const { return isExit != 0 && *result == success; }
};

struct ModuleResource {
    std::uint32_t id;
    std::size_t size;
    const char* cubin;
};

struct ResourceEvent {
    Handle context;
    Handle stream;
    const ModuleResource* module;
};

struct LaunchParameters {
    Handle function;
    Sides grid;
    Sides block;
    std::uint32_t dynamicShared;
    Handle stream;
};

struct LaunchAttribute {
    int id;
    alignas(8) std::array<std::uint32_t, 16> value;
};
constexpr int clusterAttribute = 4;

struct LaunchConfig {
    Sides grid;
    Sides block;
    std::uint32_t dynamicShared;
    Handle stream;
    const LaunchAttribute* attributes;
    std::uint32_t attributeCount;
};

struct KernelNode {
    Handle function;
    Sides grid;
    Sides block;
    std::uint32_t dynamicShared;
    void* arguments;
    void* extra;
    /// Stands in for a null `function`.
    Handle kernel;
    Handle context;
};

void* driverSymbol(const char* name);

/// Fails as a call does where this driver lacks the function.
template <typename... Parameters>
class DriverFunction {
public:
    explicit DriverFunction(const char* name) : m_call(reinterpret_cast<int (*)(Parameters...)>(driverSymbol(name))) {}
    bool operator()(Parameters... arguments) const { return m_call != nullptr && m_call(arguments...) == success; }

private:
    int (*m_call)(Parameters...);
};

/// None of these changes what the program sees.
struct Driver {
    DriverFunction<int, const char**> errorName{"cuGetErrorName"};
    DriverFunction<char*, int, int> deviceName{"cuDeviceGetName"};
    DriverFunction<char*, int, int> deviceBus{"cuDeviceGetPCIBusId"};
    DriverFunction<int*, int, int> deviceAttribute{"cuDeviceGetAttribute"};
    DriverFunction<Handle*, int> devicePool{"cuDeviceGetMemPool"};
    DriverFunction<Handle> pushContext{"cuCtxPushCurrent_v2"};
    DriverFunction<Handle*> popContext{"cuCtxPopCurrent_v2"};
    DriverFunction<int*> contextDevice{"cuCtxGetDevice"};
    DriverFunction<std::size_t*, int> contextLimit{"cuCtxGetLimit"};
    DriverFunction<std::size_t*, std::size_t*> memoryInfo{"cuMemGetInfo_v2"};
    DriverFunction<Handle, int, std::uint64_t*> poolAttribute{"cuMemPoolGetAttribute"};
    DriverFunction<int*, int, Handle> functionAttribute{"cuFuncGetAttribute"};
    DriverFunction<Handle*, Handle> functionModule{"cuFuncGetModule"};
    DriverFunction<const char**, Handle> functionName{"cuFuncGetName"};
    DriverFunction<Handle*, Handle> kernelFunction{"cuKernelGetFunction"};
    DriverFunction<Handle, int*> isCapturing{"cuStreamIsCapturing"};
    DriverFunction<int*> exchangeCaptureMode{"cuThreadExchangeStreamCaptureMode"};
    DriverFunction<Handle, Handle*, std::size_t*> graphNodes{"cuGraphGetNodes"};
    DriverFunction<Handle, int*> nodeType{"cuGraphNodeGetType"};
    DriverFunction<Handle, Handle*> childGraph{"cuGraphChildGraphNodeGetGraph"};
    DriverFunction<Handle, KernelNode*> kernelNode{"cuGraphKernelNodeGetParams_v2"};
    DriverFunction<Handle, int, void*> kernelNodeAttribute{"cuGraphKernelNodeGetAttribute"};
};

const Driver& driver();

} // namespace cuatlas::recorder

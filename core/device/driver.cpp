#include "core/device/driver.h"

#include "core/base/text.h"

#include <fmt/core.h>

#include <array>
#include <cstdlib>
#include <dlfcn.h>

namespace cuatlas {
namespace {

using cuda::Result;

constexpr ToolkitVersion oldestDriver = 110;

void* openLibrary()
{
    // The driver must leave no compiled code in the user's home folder, and must load a module whole, so that what
    // it takes can be measured.
    setenv("CUDA_CACHE_DISABLE", "1", 1);
    setenv("CUDA_MODULE_LOADING", "EAGER", 1);
    const char* chosen = std::getenv("CUATLAS_DRIVER");
    void* library = dlopen(chosen != nullptr ? chosen : "libcuda.so.1", RTLD_NOW);
    if (library == nullptr)
        throw ProbeError(
            fmt::format("No NVIDIA driver was found ({}). The probe must run on the machine that has the GPU: "
                        "reach it over SSH, or run cuatlas-probe there and open its file.",
                        dlerror()));
    return library;
}

} // namespace

Driver::Driver()
{
    void* library = openLibrary();
    std::string missing;
#define CUATLAS_RESOLVE(name, ...)                                                                                     \
    (name) = reinterpret_cast<decltype(name)>(dlsym(library, #name));                                                  \
    if ((name) == nullptr)                                                                                             \
        missing = #name;
    CUATLAS_DRIVER_ENTRY_POINTS(CUATLAS_RESOLVE)
#undef CUATLAS_RESOLVE

    int version = 0;
    if (cuDriverGetVersion != nullptr && cuDriverGetVersion(&version) == Result::Success)
        m_version = version / 1000 * 10 + version % 1000 / 10;
    if (m_version != 0 && m_version < oldestDriver)
        throw ProbeError(fmt::format("The NVIDIA driver is too old: it supports CUDA {}, and the probe needs {} or "
                                     "later. Update the driver.",
                                     releaseText(m_version), releaseText(oldestDriver)));
    if (!missing.empty())
        throw ProbeError(fmt::format("The NVIDIA driver is too old or incomplete: it lacks {}.", missing));
    start();
}

void Driver::start() const
{
    const Result result = cuInit(0);
    if (result == Result::StubLibrary)
        throw ProbeError("No NVIDIA driver was found: libcuda.so.1 is only the toolkit's stub for linking.");
    if (result == Result::DriverMismatch)
        throw ProbeError(fmt::format("The NVIDIA kernel module is too old for libcuda, or does not match it: {}. "
                                     "After a driver update, restart the machine.",
                                     describe(result)));
    if (result != Result::NoDevice)
        check(result, "start");
    if (result == Result::NoDevice || devices().empty()) {
        const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
        throw ProbeError("The NVIDIA driver is installed, but it finds no CUDA device." +
                         (visible != nullptr ? fmt::format(" CUDA_VISIBLE_DEVICES is \"{}\".", visible) : ""));
    }
}

std::string Driver::describe(Result result) const
{
    const char* text = nullptr;
    cuGetErrorString(result, &text);
    return fmt::format("{} (CUDA error {})", text != nullptr ? text : "unknown error", unsigned(result));
}

void Driver::check(Result result, std::string_view action) const
{
    if (result == Result::OutOfMemory)
        throw ProbeError(fmt::format("The GPU has too little free memory to {}.", action));
    if (result != Result::Success)
        throw ProbeError(fmt::format("The driver could not {}: {}.", action, describe(result)));
}

cuda::Device Driver::deviceAt(int ordinal) const
{
    cuda::Device device = 0;
    check(cuDeviceGet(&device, ordinal), "open the device");
    return device;
}

int Driver::attribute(cuda::Device device, cuda::DeviceAttribute which) const
{
    int value = 0;
    check(cuDeviceGetAttribute(&value, which, device), "give the device's limits");
    return value;
}

std::vector<DeviceName> Driver::devices() const
{
    using enum cuda::DeviceAttribute;
    int count = 0;
    check(cuDeviceGetCount(&count), "count its devices");
    std::vector<DeviceName> devices;
    for (int ordinal = 0; ordinal < count; ++ordinal) {
        const cuda::Device device = deviceAt(ordinal);
        std::array<char, 256> name{};
        check(cuDeviceGetName(name.data(), name.size() - 1, device), "name the device");
        devices.push_back({ordinal, name.data(), Arch{attribute(device, Major) * 10 + attribute(device, Minor)}});
    }
    return devices;
}

DeviceLimits Driver::limitsOf(int ordinal) const
{
    using enum cuda::DeviceAttribute;
    const cuda::Device device = deviceAt(ordinal);
    std::size_t memory = 0;
    check(cuDeviceTotalMem_v2(&memory, device), "give the device's memory");
    return {.constant = Bytes(attribute(device, ConstantMemory)),
            .sharedPerBlock = Bytes(attribute(device, SharedPerBlock)),
            .sharedOptIn = Bytes(attribute(device, SharedOptIn)),
            .sharedPerSm = Bytes(attribute(device, SharedPerSm)),
            .sharedReserved = Bytes(attribute(device, SharedReserved)),
            .registersPerBlock = attribute(device, RegistersPerBlock),
            .registersPerSm = attribute(device, RegistersPerSm),
            .threadsPerBlock = attribute(device, ThreadsPerBlock),
            .threadsPerSm = attribute(device, ThreadsPerSm),
            .warpSize = attribute(device, WarpSize),
            .smCount = attribute(device, SmCount),
            .memory = memory};
}

Bytes Driver::freeMemory() const
{
    std::size_t free = 0;
    std::size_t total = 0;
    check(cuMemGetInfo_v2(&free, &total), "tell how much memory is free");
    return free;
}

CurrentContext::CurrentContext(const Driver& driver, int ordinal) : m_driver(driver), m_device(driver.deviceAt(ordinal))
{
    cuda::Context context = nullptr;
    driver.check(driver.cuDevicePrimaryCtxRetain(&context, m_device), "create a context");
    driver.check(driver.cuCtxSetCurrent(context), "use its context");
}

CurrentContext::~CurrentContext()
{
    m_driver.cuDevicePrimaryCtxRelease_v2(m_device);
}

LoadedModule::LoadedModule(const Driver& driver, const void* image)
    : m_driver(driver), m_result(driver.cuModuleLoadData(&m_module, image))
{
}

LoadedModule::~LoadedModule()
{
    if (loaded())
        m_driver.cuModuleUnload(m_module);
}

std::optional<DriverVariable> LoadedModule::variable(const std::string& symbol) const
{
    cuda::Address address = 0;
    std::size_t size = 0;
    const Result result = m_driver.cuModuleGetGlobal_v2(&address, &size, m_module, symbol.c_str());
    if (result == Result::NotFound || result == Result::InvalidValue)
        return std::nullopt;
    m_driver.check(result, "look up " + symbol);
    return DriverVariable{address, size};
}

cuda::Function LoadedModule::kernel(const std::string& symbol) const
{
    cuda::Function function = nullptr;
    const Result result = m_driver.cuModuleGetFunction(&function, m_module, symbol.c_str());
    if (result == Result::NotFound)
        return nullptr;
    m_driver.check(result, "look up " + symbol);
    return function;
}

} // namespace cuatlas

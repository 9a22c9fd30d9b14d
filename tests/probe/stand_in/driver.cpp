// A stand-in for libcuda, with two devices and a simulated constant cache. It is told what to do by:
//   STAND_IN_FAULT    one of the words that `fault` is asked about below
//   STAND_IN_ANSWERS  a probe file recorded on a real GPU, whose word on each cubin it repeats
//   STAND_IN_LOG      a file that gets a line for each launch, user's module and stack limit

#include "simulated_cache.h"

#include "core/device/driver_api.h"
#include "core/device/probe_file.h"
#include "core/model/probe_rules.h"

#include <csignal>
#include <cstring>
#include <elf.h>
#include <fstream>
#include <sstream>
#include <unistd.h>

namespace cuatlas::cuda {

struct OpaqueModule {
    bool isProbe = false;
    DriverModule answers;
};

struct OpaqueFunction {
    std::string name;
    DriverKernel figures;
};

namespace {

constexpr std::size_t smCount = 100;
constexpr std::size_t threadsPerSm = 1536;
constexpr std::size_t defaultStack = 1024;
constexpr std::size_t bytesPerModule = 2 << 20;

std::size_t stackLimit = defaultStack;
std::size_t loadedModules = 0;
std::vector<std::uint32_t> constantChain(kernels::chainBytes / 4);
std::map<std::string, OpaqueFunction> functions;

bool fault(std::string_view name)
{
    const char* chosen = std::getenv("STAND_IN_FAULT");
    return chosen != nullptr && name == chosen;
}

void record(const std::string& line)
{
    if (const char* path = std::getenv("STAND_IN_LOG"))
        std::ofstream(path, std::ios::app) << line << '\n';
}

std::optional<DriverModule> recordedAnswers(const char* cubin)
{
    const char* path = std::getenv("STAND_IN_ANSWERS");
    if (path == nullptr)
        return std::nullopt;
    Elf64_Ehdr header;
    std::memcpy(&header, cubin, sizeof header);
    const std::size_t size = std::max<std::size_t>(header.e_shoff + header.e_shnum * header.e_shentsize,
                                                   header.e_phoff + header.e_phnum * header.e_phentsize);
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    const Probe recorded = parseProbeFile(text.view());
    for (const DriverModule& module : recorded.devices.front().modules)
        if (module.status == LoadStatus::Loaded && module.digest == cubinDigest({cubin, size}))
            return module;
    return std::nullopt;
}

Result load(const char* image, OpaqueModule& module)
{
    if (std::strncmp(image, ELFMAG, SELFMAG) == 0) {
        record("load");
        const std::optional<DriverModule> answers = recordedAnswers(image);
        module.answers = answers.value_or(DriverModule());
        return answers && !fault("older") ? Result::Success : Result::InvalidImage;
    }
    const bool isPtx = std::strncmp(image, ".version", 8) == 0;
    if (const char* trial = isPtx ? std::strstr(image, "trial[") : nullptr) {
        const std::size_t most = fault("small-bank") ? 40001 : 65536;
        return std::strtoull(trial + 6, nullptr, 10) <= most ? Result::Success : Result::InvalidPtx;
    }
    module.isProbe = true;
    return isPtx || !fault("older") ? Result::Success : Result::InvalidImage;
}

Route routeFrom(const std::uint32_t* chain, std::uint32_t start)
{
    Route route{start};
    while (chain[route.back() / 4] != start)
        route.push_back(chain[route.back() / 4]);
    return route;
}

void runProbeKernel(const std::string& name, unsigned lanes, void** arguments)
{
    const auto argument = [&](int index) { return *static_cast<std::uint32_t**>(arguments[index]); };
    const std::uint32_t* starts = argument(1);
    std::uint32_t* results = argument(2);
    static test::SimulatedCache cache;
    cache.levels = {{.size = 4096, .line = 32, .ways = 2, .cycles = 20},
                    {.size = 16384, .line = 128, .ways = 8, .cycles = 80}};

    if (name == "watchForOtherWork") {
        results[0] = 1000;
        results[1] = fault("busy") ? 500 : 0;
    } else if (name == "timeFirstReads") {
        std::ranges::copy(cache.firstReads(routeFrom(constantChain.data(), starts[0])), results);
    } else {
        const ChaseSpace space = name == "chaseConstant" ? ChaseSpace::Constant : ChaseSpace::Global;
        const std::uint32_t* chain = space == ChaseSpace::Constant ? constantChain.data() : argument(0);
        const double cycles = lanes == 1 ? cache.chase(space, routeFrom(chain, starts[0]))
                                         : cache.diverge(space, std::set(starts, starts + lanes).size());
        results[0] = std::uint32_t(cycles * kernels::chaseReads);
    }
}

template <typename T, typename Value>
Result give(T* target, Value value)
{
    *target = T(value);
    return Result::Success;
}

void* pointerTo(Address address)
{
    return reinterpret_cast<void*>(address); // NOLINT(performance-no-int-to-ptr): device memory is the host's here.
}

} // namespace

extern "C" {

Result cuDriverGetVersion(int* version)
{
    return give(version, fault("ancient") ? 10020 : fault("older") ? 11080 : 13020);
}

Result cuInit(unsigned)
{
    if (fault("crash"))
        std::raise(SIGSEGV);
    if (fault("killed"))
        std::raise(SIGKILL);
    if (fault("deaf"))
        std::signal(SIGALRM, SIG_IGN);
    while (fault("hang") || fault("deaf")) {
        record("hang");
        pause();
    }
    return fault("no-device") ? Result::NoDevice : fault("mismatch") ? Result::DriverMismatch : Result::Success;
}

Result cuGetErrorString(Result, const char** text)
{
    return give(text, "the stand-in's words");
}

Result cuDeviceGetCount(int* count)
{
    return give(count, 2);
}

Result cuDeviceGet(Device* device, int ordinal)
{
    return give(device, ordinal);
}

Result cuDeviceGetName(char* name, int size, Device device)
{
    std::strncpy(name, device == 0 ? "Stand-in <b>One</b>" : "Stand-in Two", size);
    return Result::Success;
}

Result cuDeviceGetAttribute(int* value, DeviceAttribute which, Device device)
{
    using enum DeviceAttribute;
    const std::map<DeviceAttribute, int> values{{ThreadsPerBlock, 1024},
                                                {SharedPerBlock, 49152},
                                                {ConstantMemory, 65536},
                                                {WarpSize, 32},
                                                {RegistersPerBlock, 65536},
                                                {SmCount, smCount},
                                                {ThreadsPerSm, threadsPerSm},
                                                {Major, device == 0 ? 9 : 6},
                                                {Minor, device},
                                                {SharedPerSm, 102400},
                                                {RegistersPerSm, 131072},
                                                {SharedOptIn, 101376},
                                                {SharedReserved, 1024}};
    return give(value, values.at(which));
}

Result cuDeviceTotalMem_v2(std::size_t* bytes, Device)
{
    return give(bytes, 16ULL << 30);
}

Result cuDevicePrimaryCtxRetain(Context*, Device)
{
    return fault("full") ? Result::OutOfMemory : Result::Success;
}

Result cuDevicePrimaryCtxRelease_v2(Device)
{
    return Result::Success;
}

Result cuCtxSetCurrent(Context)
{
    return Result::Success;
}

Result cuCtxGetLimit(std::size_t* value, Limit)
{
    return give(value, stackLimit);
}

Result cuCtxSetLimit(Limit, std::size_t value)
{
    record("stack " + std::to_string(value));
    return give(&stackLimit, value);
}

Result cuMemGetInfo_v2(std::size_t* free, std::size_t* total)
{
    const std::size_t atFirst = fault("nearly-full") ? 4 << 20 : fault("crowded") ? 1 << 30 : 15ULL << 30;
    *free = atFirst - loadedModules * bytesPerModule - (stackLimit - defaultStack) * smCount * threadsPerSm;
    return cuDeviceTotalMem_v2(total, 0);
}

Result cuMemAlloc_v2(Address* address, std::size_t bytes)
{
    return give(address, std::calloc(bytes, 1));
}

Result cuMemFree_v2(Address address)
{
    std::free(pointerTo(address));
    return Result::Success;
}

Result cuMemcpyHtoD_v2(Address target, const void* source, std::size_t bytes)
{
    std::memcpy(pointerTo(target), source, bytes);
    return Result::Success;
}

Result cuMemcpyDtoH_v2(void* target, Address source, std::size_t bytes)
{
    std::memcpy(target, pointerTo(source), bytes);
    return Result::Success;
}

Result cuModuleLoadData(Module* module, const void* image)
{
    OpaqueModule loaded;
    if (const Result result = load(static_cast<const char*>(image), loaded); result != Result::Success)
        return result;
    ++loadedModules;
    return give(module, new OpaqueModule(std::move(loaded)));
}

Result cuModuleUnload(Module module)
{
    --loadedModules;
    delete module;
    return Result::Success;
}

Result cuModuleGetFunction(Function* function, Module module, const char* name)
{
    const std::optional<DriverKernel> figures = module->isProbe ? DriverKernel() : module->answers.kernels[name];
    if (!figures)
        return Result::NotFound;
    return give(function, &(functions[name] = {name, *figures}));
}

Result cuModuleGetGlobal_v2(Address* address, std::size_t* bytes, Module module, const char* name)
{
    const std::optional<DriverVariable> variable =
        module->isProbe ? DriverVariable{Address(constantChain.data()), kernels::chainBytes}
                        : module->answers.variables[name];
    if (!variable)
        return Result::NotFound;
    *bytes = variable->size;
    return give(address, variable->address);
}

Result cuFuncGetAttribute(int* value, FunctionAttribute which, Function function)
{
    const DriverKernel& it = function->figures;
    const std::vector<Bytes> figures{Bytes(it.maxThreads), it.shared, it.constant, it.local, Bytes(it.registers)};
    return give(value, figures.at(unsigned(which)));
}

Result cuLaunchKernel(Function function, unsigned, unsigned, unsigned, unsigned lanes, unsigned, unsigned, unsigned,
                      Stream, void** arguments, void**)
{
    record("launch " + function->name);
    runProbeKernel(function->name, lanes, arguments);
    return Result::Success;
}

} // extern "C"

} // namespace cuatlas::cuda

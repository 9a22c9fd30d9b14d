#include "core/device/module_check.h"

#include "core/base/text.h"
#include "core/model/probe_rules.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace cuatlas {
namespace {

using cuda::Result;

std::optional<DriverKernel> askAboutKernel(const Driver& driver, cuda::Function kernel)
{
    if (kernel == nullptr)
        return std::nullopt;
    const auto figure = [&](cuda::FunctionAttribute which) {
        int value = 0;
        driver.check(driver.cuFuncGetAttribute(&value, which, kernel), "describe a kernel");
        return value;
    };
    using enum cuda::FunctionAttribute;
    return DriverKernel{Bytes(figure(Constant)), Bytes(figure(Shared)), Bytes(figure(Local)), figure(Registers),
                        figure(MaxThreads)};
}

/// Empty where another process gave memory back meanwhile.
std::optional<Bytes> takenSince(const Driver& driver, Bytes freeBefore)
{
    const Bytes free = driver.freeMemory();
    return free <= freeBefore ? std::optional(freeBefore - free) : std::nullopt;
}

/// Raising the context's stack limit reserves what a launch would, without the launch.
void findStackBytes(const Driver& driver, const DeviceLimits& limits, DriverModule& module)
{
    Bytes deepest = 0;
    for (const auto& [symbol, kernel] : module.kernels)
        deepest = std::max(deepest, kernel ? kernel->local : 0);
    module.stackBytes = stackReservation(limits, deepest);

    // Others may be using the device, so most of what is free stays free.
    const Bytes free = driver.freeMemory();
    if (module.stackBytes.value_or(0) == 0 || *module.stackBytes > free / 4 ||
        driver.cuCtxSetLimit(cuda::Limit::StackSize, deepest) != Result::Success)
        return;
    if (const std::optional<Bytes> taken = takenSince(driver, free)) {
        module.stackBytes = taken;
        module.stackMeasured = true;
    }
    driver.check(driver.cuCtxSetLimit(cuda::Limit::StackSize, *limits.defaultStack), "give the stack back");
}

std::pair<LoadStatus, std::string> explainRefusal(const Driver& driver, const ModuleJob& job, Result result)
{
    const std::string words = driver.describe(result);
    if (result == Result::OutOfMemory)
        return {LoadStatus::TooLittleMemory, "The GPU has too little free memory to load it."};
    if (job.toolkit > driver.version())
        return {LoadStatus::DriverTooOld,
                fmt::format("The driver is too old for it: it was built with CUDA {}, and the driver supports {}: {}.",
                            releaseText(job.toolkit), releaseText(driver.version()), words)};
    if (result == Result::NoBinaryForGpu)
        return {LoadStatus::OtherArchitecture, fmt::format("It is built for another architecture: {}.", words)};
    if (job.relocatable)
        return {LoadStatus::Unlinked, fmt::format("It cannot be loaded before its device link: {}.", words)};
    return {LoadStatus::Refused, fmt::format("The driver refuses it: {}.", words)};
}

void loadAndAsk(const Driver& driver, const DeviceLimits& limits, const ModuleJob& job, DriverModule& module)
{
    const Bytes free = driver.freeMemory();
    if (job.memoryNeeded > free) {
        module.status = LoadStatus::TooLittleMemory;
        module.problem = fmt::format("The GPU has too little free memory to load it: it may need {}, and {} are free.",
                                     bytesText(job.memoryNeeded), grouped(free));
        return;
    }
    const LoadedModule loaded(driver, job.cubin->data());
    if (!loaded.loaded()) {
        std::tie(module.status, module.problem) = explainRefusal(driver, job, loaded.result());
        return;
    }
    for (const std::string& symbol : job.variables)
        module.variables[symbol] = loaded.variable(symbol);
    for (const std::string& symbol : job.kernels)
        module.kernels[symbol] = askAboutKernel(driver, loaded.kernel(symbol));
    module.loadBytes = takenSince(driver, free);
    findStackBytes(driver, limits, module);
    module.status = LoadStatus::Loaded;
}

bool loadsWithConstants(const Driver& driver, Bytes size)
{
    const std::string ptx = fmt::format(".version 7.0\n.target sm_50\n.address_size 64\n"
                                        ".visible .const .align 1 .b8 trial[{}];\n",
                                        size);
    const LoadedModule module(driver, ptx.c_str());
    // Any other failure says nothing about the size, and a single byte must always load.
    if (module.result() != Result::InvalidPtx || size == 1)
        driver.check(module.result(), "load a trial module");
    return module.loaded();
}

} // namespace

DriverModule checkModule(const Driver& driver, const DeviceProbe& device, const ModuleJob& job)
{
    DriverModule module{.name = job.name, .arch = job.arch, .digest = cubinDigest(*job.cubin)};
    if (!runsOn(job.arch, device.device.arch)) {
        module.status = LoadStatus::OtherArchitecture;
        module.problem = fmt::format("It is built for another architecture: {}, and the device is {}.", job.arch.name(),
                                     device.device.arch.name());
        return module;
    }
    try {
        loadAndAsk(driver, device.limits, job, module);
    } catch (const ProbeError& error) {
        module.problem = error.what();
    }
    return module;
}

Bytes usableConstantBytes(const Driver& driver)
{
    constexpr Bytes largestTrial = 4 << 20;
    Bytes loads = 0;
    Bytes fails = 1;
    for (; loadsWithConstants(driver, fails); fails = std::max<Bytes>(2 * fails, 4096)) {
        loads = fails;
        if (loads >= largestTrial)
            throw ProbeError(fmt::format("Even a trial module with {} of constants loads.", bytesText(loads)));
    }
    // Limits are round numbers, so one byte more usually settles it.
    for (Bytes trial = loads + 1; fails - loads > 1; trial = std::midpoint(loads, fails))
        (loadsWithConstants(driver, trial) ? loads : fails) = trial;
    return loads;
}

} // namespace cuatlas

#include "core/device/probe_run.h"

#include "core/base/text.h"
#include "core/device/cache_inference.h"
#include "core/device/cache_measurement.h"
#include "core/device/gpu_chaser.h"
#include "core/device/module_check.h"

#include <fmt/core.h>

#include <array>
#include <ctime>
#include <sys/utsname.h>

namespace cuatlas {
namespace {

std::string hostName()
{
    utsname system{};
    uname(&system);
    return system.nodename;
}

std::string timeNow()
{
    const std::time_t now = std::time(nullptr);
    std::array<char, 32> text{};
    std::strftime(text.data(), text.size(), "%F %T UTC", std::gmtime(&now));
    return text.data();
}

template <typename Part>
void attempt(DeviceProbe& device, std::string_view loss, Part part)
{
    try {
        part();
    } catch (const ProbeError& error) {
        device.problems.push_back(fmt::format("{} {}", loss, error.what()));
    }
}

void probeInContext(const Driver& driver, const ProbeJob& job, const StepObserver& step, DeviceProbe& device)
{
    std::optional<CurrentContext> context(std::in_place, driver, device.device.ordinal);
    device.limits.freeMemory = driver.freeMemory();
    std::size_t stack = 0;
    driver.check(driver.cuCtxGetLimit(&stack, cuda::Limit::StackSize), "give its stack size");
    device.limits.defaultStack = stack;

    // First, while the driver has no blocks left over from the probe's own modules to put them in.
    for (const ModuleJob& module : job.modules) {
        step("loading " + module.name);
        const Bytes freeBefore = driver.freeMemory();
        device.modules.push_back(checkModule(driver, device, module));
        // The pool for managed variables outlives its module, and the next one would seem to need none.
        constexpr Bytes leastPool = 32 << 20;
        if (device.modules.back().loadBytes >= leastPool && driver.freeMemory() + leastPool <= freeBefore)
            context.emplace(driver, device.device.ordinal);
    }
    step("finding the usable constant bytes");
    attempt(device, "The usable constant bytes were not determined.",
            [&] { device.limits.usableConstant = usableConstantBytes(driver); });
    step("measuring the constant cache");
    attempt(device, "The constant cache was not measured.", [&] {
        GpuChaser chaser(driver);
        device.curves = measureCache(chaser);
        device.cache = inferCache(*device.curves);
    });
}

std::vector<DeviceName> chosenDevices(const std::vector<DeviceName>& available, const std::vector<int>& ordinals)
{
    std::vector<DeviceName> chosen;
    for (const int ordinal : ordinals) {
        if (ordinal < 0 || ordinal >= std::ssize(available)) {
            std::vector<std::string> names;
            names.reserve(available.size());
            for (const DeviceName& device : available)
                names.push_back(fmt::format("{} ({})", device.ordinal, device.name));
            throw ProbeError(fmt::format("There is no device {}. The driver has {}.", ordinal, listed(names)));
        }
        chosen.push_back(available[ordinal]);
    }
    return ordinals.empty() ? available : chosen;
}

} // namespace

Probe runProbeJob(const ProbeJob& job, const StepObserver& step)
{
    step("starting the driver");
    const Driver driver;
    Probe probe{.host = hostName(), .time = timeNow(), .driver = driver.version(), .available = driver.devices()};
    if (job.listOnly)
        return probe;
    for (const DeviceName& name : chosenDevices(probe.available, job.devices)) {
        step("opening " + name.name);
        DeviceProbe device{.device = name, .limits = driver.limitsOf(name.ordinal)};
        attempt(device, "Only the limits are known.", [&] { probeInContext(driver, job, step, device); });
        probe.devices.push_back(std::move(device));
    }
    return probe;
}

} // namespace cuatlas

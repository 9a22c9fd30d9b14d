#include "core/device/job.h"

#include "core/base/text.h"
#include "core/device/probe_error.h"
#include "core/model/probe_rules.h"

#include <nlohmann/json.hpp>

namespace cuatlas {
namespace {

using Json = nlohmann::json;

ModuleJob jobOf(const Module& module)
{
    // The driver rounds up to large blocks, and its first managed variable takes a pool of up to 192 MiB.
    constexpr Bytes rounding = 16 << 20;
    constexpr Bytes managedPool = 256 << 20;
    ModuleJob job{.name = module.name,
                  .arch = *module.arch,
                  .toolkit = module.toolkit,
                  .relocatable = module.relocatable,
                  .memoryNeeded = module.cubin->size() + rounding,
                  .cubin = module.cubin};
    bool managed = false;
    for (const Region& region : module.regions) {
        job.memoryNeeded += region.used;
        for (const Allocation& allocation : region.allocations) {
            managed = managed || allocation.managed;
            if (allocation.kind == AllocationKind::Variable && !allocation.symbol.empty())
                job.variables.push_back(allocation.symbol);
        }
    }
    job.memoryNeeded += managed ? managedPool : 0;
    for (const Function& kernel : module.kernels)
        job.kernels.push_back(kernel.symbol);
    return job;
}

} // namespace

std::vector<ModuleJob> moduleJobsOf(const std::vector<Module>& modules)
{
    const std::vector<bool> linked = wentIntoALink(modules);
    std::vector<ModuleJob> jobs;
    for (std::size_t i = 0; i < modules.size(); ++i)
        if (modules[i].cubin && modules[i].arch && !linked[i])
            jobs.push_back(jobOf(modules[i]));
    return jobs;
}

std::string encodeJob(const ProbeJob& job)
{
    Json modules = Json::array();
    for (const ModuleJob& module : job.modules) {
        const std::string& cubin = *module.cubin;
        modules.push_back({{"name", module.name},
                           {"arch", module.arch.name()},
                           {"toolkit", module.toolkit},
                           {"relocatable", module.relocatable},
                           {"memory", module.memoryNeeded},
                           {"cubin", Json::binary({cubin.begin(), cubin.end()})},
                           {"variables", module.variables},
                           {"kernels", module.kernels}});
    }
    std::string bytes;
    Json::to_cbor({{"devices", job.devices}, {"list", job.listOnly}, {"modules", std::move(modules)}}, bytes);
    return bytes;
}

ProbeJob decodeJob(std::string_view bytes)
try {
    const Json json = Json::from_cbor(bytes);
    ProbeJob job{.devices = json.at("devices").get<std::vector<int>>(), .listOnly = json.at("list")};
    for (const Json& module : json.at("modules")) {
        const Json::binary_t& cubin = module.at("cubin").get_binary();
        job.modules.push_back({.name = module.at("name"),
                               .arch = Arch::parse(module.at("arch").get<std::string>()).value_or(Arch()),
                               .toolkit = module.at("toolkit"),
                               .relocatable = module.at("relocatable"),
                               .memoryNeeded = module.at("memory"),
                               .cubin = std::make_shared<std::string>(cubin.begin(), cubin.end()),
                               .variables = module.at("variables").get<std::vector<std::string>>(),
                               .kernels = module.at("kernels").get<std::vector<std::string>>()});
    }
    return job;
} catch (const Json::exception&) {
    throw ProbeError("The probe's job arrived damaged, or from another release of cuatlas.");
}

std::vector<int> parseDevices(std::string_view text)
{
    if (text == "all")
        return {};
    constexpr std::uint64_t mostDevices = 4096;
    std::vector<int> devices;
    for (std::size_t begin = 0; begin <= text.size();) {
        const std::size_t end = std::min(text.find(',', begin), text.size());
        const std::optional<std::uint64_t> ordinal = parseNumber(trimmed(text.substr(begin, end - begin)));
        if (!ordinal || *ordinal >= mostDevices)
            throw ProbeError("--device takes numbers such as 0 or 0,2, or \"all\", not \"" + std::string(text) + "\".");
        if (std::ranges::find(devices, int(*ordinal)) == devices.end())
            devices.push_back(int(*ordinal));
        begin = end + 1;
    }
    return devices;
}

} // namespace cuatlas

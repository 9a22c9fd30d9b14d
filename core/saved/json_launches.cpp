#include "core/saved/json_launches.h"

#include "core/analysis/occupancy.h"
#include "core/saved/json_names.h"

#include <cmath>

namespace cuatlas {
namespace {

void writeSides(JsonWriter& json, std::string_view key, const std::optional<Dim3>& sides)
{
    json.member(key, sides ? std::optional(std::vector(sides->begin(), sides->end())) : std::nullopt);
}

void writeOccupancy(JsonWriter& json, const std::optional<Residency>& residency)
{
    if (!residency)
        return json.member("occupancy", std::optional<int>());
    json.key("occupancy").object([&] {
        const Occupancy occupancy = residency->occupancy();
        json.member("percent", std::lround(100 * residency->share()));
        json.member("blocks", occupancy.blocks());
        json.member("threads", residency->needs.threads);
        json.member("best_case", residency->isBestCase);
        json.member("limited_by", occupancy.limitedBy());
        if (const std::optional<Saving> saving = savingForNextBlock(*residency->sm, residency->needs))
            json.key("one_more_block").object([&] {
                json.member("fewer_registers", saving->registers);
                json.member("less_shared", saving->shared);
            });
    });
}

void writeLaunch(JsonWriter& json, const Module& module, const Function& kernel, const Launch& launch)
{
    json.member("from", launch.from);
    writeSides(json, "block", launch.block);
    writeSides(json, "grid", launch.grid);
    json.member("dynamic_shared", launch.dynamicShared);
    json.member("count", launch.count);
    json.textOrNull("error", launch.error);
    json.member("opt_in", launch.optIn);
    json.ifSet("opt_in_bytes", launch.optInBytes);
    json.ifSet("file", launch.file);
    json.ifSet("line", launch.line);
    json.ifSet("guarded", launch.isGuarded);
    json.ifSet("room_elsewhere", launch.roomElsewhere);
    json.ifSet("stages", launch.stages);
    json.ifSet("gpu", launch.gpu ? launch.gpu->name() : "");
    if (launch.cluster)
        writeSides(json, "cluster", launch.cluster);
    json.ifSet("in_graphs", launch.inGraphs);

    json.member("outcome", outcomeOf(module, kernel, launch));
    json.key("faults").array(faultsOf(module, kernel, launch), [&](const LaunchFault& fault) {
        json.object([&] {
            json.member("cause", fault.cause);
            json.member("asked", fault.asked);
            json.member("most", fault.most);
        });
    });
    writeOccupancy(json, residencyOf(module, kernel, launch));
}

} // namespace

void writeLaunches(JsonWriter& json, const Module& module, const Function& kernel)
{
    if (kernel.requiredBlock)
        writeSides(json, "required_block", kernel.requiredBlock);
    if (!kernel.launches.empty() || module.wasRun)
        json.key("launches").array(kernel.launches, [&](const Launch& launch) {
            json.object([&] { writeLaunch(json, module, kernel, launch); });
        });
    writeOccupancy(json, residencyOf(module, kernel));
}

} // namespace cuatlas

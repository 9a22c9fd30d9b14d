#include "core/saved/json_probe.h"

#include "core/base/text.h"
#include "core/device/probe_json.h"
#include "core/present/probe_words.h"
#include "core/saved/json_names.h"

#include <nlohmann/json.hpp>

namespace cuatlas {
namespace {

using OrderedJson = nlohmann::ordered_json;

template <typename T>
OrderedJson orNull(const std::optional<T>& value)
{
    return value ? OrderedJson(*value) : OrderedJson();
}

OrderedJson moduleJson(const Snapshot& snapshot, const ModuleWord& word)
{
    const Module& module = snapshot.modules[word.module];
    const Confirmation& confirmation = snapshot.probe->modules[word.module];
    const DriverModule unseen;
    const DriverModule& driver = confirmation.driver != nullptr ? *confirmation.driver : unseen;
    const bool loaded = driver.status == LoadStatus::Loaded;
    OrderedJson disagreements = OrderedJson::array();
    for (const Disagreement& it : confirmation.disagreements) {
        const bool found = it.figure != DriverFigure::Presence;
        disagreements.push_back({{"symbol", it.symbol},
                                 {"figure", it.figure},
                                 {"map", found ? OrderedJson(it.mapped) : OrderedJson()},
                                 {"driver", found ? OrderedJson(it.driver) : OrderedJson()}});
    }
    return {{"name", module.name},
            {"arch", module.arch->name()},
            {"confirmed", word.confirmed},
            {"message", word.verdict},
            {"confirmed_variables", confirmation.variables},
            {"confirmed_kernels", confirmation.kernels},
            {"disagreements", std::move(disagreements)},
            {"load_bytes", orNull(driver.loadBytes)},
            {"stack_bytes", orNull(driver.stackBytes)},
            {"stack_measured", driver.stackMeasured},

            {"other_build", confirmation.otherBuild},
            {"status", confirmation.driver != nullptr ? OrderedJson(driver.status) : OrderedJson()},
            {"asked_variables", loaded ? driver.variables.size() : 0},
            {"asked_kernels", loaded ? driver.kernels.size() : 0}};
}

} // namespace

OrderedJson probeJson(const Snapshot& snapshot)
{
    const Probe& probe = *snapshot.probe->probe;
    const DeviceProbe& device = snapshot.probe->device();
    OrderedJson modules = OrderedJson::array();
    for (const ModuleWord& word : moduleWords(snapshot))
        modules.push_back(moduleJson(snapshot, word));
    return {{"device", device.device.name},
            {"ordinal", device.device.ordinal},
            {"arch", device.device.arch.name()},
            {"host", probe.host},
            {"time", probe.time},
            {"driver", releaseText(probe.driver)},
            {"stored", !probe.storedIn.empty()},
            {"warnings", deviceWarnings(device)},
            {"problems", device.problems},
            {"limits", limitsJson(device.limits)},
            {"cache", device.cache ? cacheJson(*device.cache) : OrderedJson()},
            {"modules", std::move(modules)},
            {"curves", hasCurves(device) ? curvesJson(*device.curves) : OrderedJson()}};
}

} // namespace cuatlas

#include "core/base/text.h"
#include "core/device/probe_error.h"
#include "core/device/probe_json.h"
#include "core/reopen/json_migration.h"
#include "core/reopen/read_parts.h"
#include "core/saved/json_names.h"

#include <algorithm>

// A report has the outcome of a probe, and not the driver's own figures. This makes a probe that gives that outcome.

namespace cuatlas {
namespace {

using ModuleKey = std::pair<std::string, std::optional<Arch>>;

/// For the readers that a probe file shares. Null where it is absent.
nlohmann::json memberAsJson(const Fields& fields, std::string_view key)
{
    return fields.has(key) ? nlohmann::json::parse(simdjson::minify(*fields.find(key))) : nlohmann::json();
}

Disagreement disagreementFrom(const Fields& fields, const Module& module)
{
    const auto number = [&](const char* key) {
        return fields.has(key) ? memberAsJson(fields, key).get<std::int64_t>() : 0;
    };
    Disagreement disagreement{.symbol = fields.need<std::string>("symbol"),
                              .figure = fields.need<DriverFigure>("figure"),
                              .mapped = number("map"),
                              .driver = number("driver")};

    const auto kernel = std::ranges::find(module.kernels, disagreement.symbol, &Function::symbol);
    if (kernel != module.kernels.end()) {
        static const std::map<DriverFigure, Role> roles{{DriverFigure::Constant, Role::User},
                                                        {DriverFigure::Shared, Role::StaticShared},
                                                        {DriverFigure::Local, Role::Stack}};
        disagreement.kernel = kernel - module.kernels.begin();
        disagreement.role = roles.contains(disagreement.figure) ? roles.at(disagreement.figure) : Role::Parameters;
    }
    for (const Region& region : module.regions)
        if (std::ranges::count(region.allocations, disagreement.symbol, &Allocation::symbol) > 0)
            disagreement.role = region.role;
    return disagreement;
}

SavedConfirmation savedConfirmationFrom(const Fields& fields, const JsonValues& findings)
{
    if (!fields.has("other_build"))
        return recoverConfirmation(fields, findings);
    return {fields.maybe<LoadStatus>("status"), fields.get<bool>("other_build"), fields.get<Bytes>("asked_variables"),
            fields.get<Bytes>("asked_kernels")};
}

/// Those that the report names, and then as many of the module's others as make up the number.
void fillAsked(auto& asked, const std::set<std::string>& confirmed, const std::vector<std::string>& others,
               std::size_t count)
{
    for (const std::string& symbol : confirmed)
        asked[symbol];
    for (const std::string& symbol : others)
        if (asked.size() < count && !symbol.empty())
            asked[symbol];
}

DriverModule driverModuleFrom(const Fields& fields, const Module& module, const Confirmation& confirmation,
                              const SavedConfirmation& saved)
{
    DriverModule driver{.name = module.name,
                        .arch = *module.arch,
                        .status = *saved.status,
                        .loadBytes = fields.maybe<Bytes>("load_bytes"),
                        .stackBytes = fields.maybe<Bytes>("stack_bytes"),
                        .stackMeasured = fields.get<bool>("stack_measured")};
    if (driver.status != LoadStatus::Loaded) {
        driver.problem = fields.need<std::string>("message");
        return driver;
    }
    std::vector<std::string> symbols;
    for (const Region& region : module.regions)
        std::ranges::transform(region.allocations, std::back_inserter(symbols), &Allocation::symbol);
    fillAsked(driver.variables, confirmation.variables, symbols, saved.askedVariables);
    symbols.clear();
    std::ranges::transform(module.kernels, std::back_inserter(symbols), &Function::symbol);
    fillAsked(driver.kernels, confirmation.kernels, symbols, saved.askedKernels);
    return driver;
}

DeviceProbe deviceFrom(const Fields& fields)
{
    DeviceProbe device{
        .device = {fields.get<int>("ordinal"), fields.need<std::string>("device"), fields.need<Arch>("arch")},
        .problems = fields.list<std::string>("problems")};
    if (!fields.has("limits"))
        throw InputError("\"limits\" is missing");
    device.limits = limitsFrom(memberAsJson(fields, "limits"));
    if (fields.has("cache")) {
        device.cache = cacheFrom(memberAsJson(fields, "cache"));
        device.curves = fields.has("curves") ? curvesFrom(memberAsJson(fields, "curves")) : CacheCurves();
    }
    if (!fields.has("problems"))
        device.problems = recoverProblems(fields.list<std::string>("warnings"));
    return device;
}

} // namespace

std::shared_ptr<const AppliedProbe> probeFrom(const Fields& fields, const std::vector<Module>& modules,
                                              const JsonValues& findings, const std::string& storedIn)
try {
    auto probe = std::make_shared<Probe>(Probe{.host = fields.get<std::string>("host"),
                                               .time = fields.get<std::string>("time"),
                                               .driver = parseRelease(fields.get<std::string>("driver")),
                                               .devices = {deviceFrom(fields)},
                                               .storedIn = storedIn});
    DeviceProbe& device = probe->devices.front();
    probe->available = {device.device};

    std::map<ModuleKey, JsonValue> words;
    for (const JsonValue json : fields.items("modules"))
        words[{Fields(json).need<std::string>("name"), Fields(json).need<Arch>("arch")}] = json;

    auto applied = std::make_shared<AppliedProbe>(AppliedProbe{.probe = probe});
    // The confirmations point into it.
    device.modules.reserve(modules.size());
    for (const Module& module : modules) {
        Confirmation& confirmation = applied->modules.emplace_back();
        const auto found = words.find({module.name, module.arch});
        if (found == words.end())
            continue;
        const Fields word(found->second);
        const SavedConfirmation saved = savedConfirmationFrom(word, findings);
        if (!saved.status) {
            confirmation.otherBuild = saved.otherBuild;
            continue;
        }
        for (std::string& symbol : word.list<std::string>("confirmed_variables"))
            confirmation.variables.insert(std::move(symbol));
        for (std::string& symbol : word.list<std::string>("confirmed_kernels"))
            confirmation.kernels.insert(std::move(symbol));
        for (const JsonValue json : word.items("disagreements"))
            confirmation.disagreements.push_back(disagreementFrom(Fields(json), module));
        confirmation.driver = &device.modules.emplace_back(driverModuleFrom(word, module, confirmation, saved));
    }
    return applied;
} catch (const InputError& error) {
    throw InputError(fmt::format("its probe: {}", error.what()));
} catch (const ProbeError&) {
    throw InputError("its probe has a number that is out of range");
} catch (const nlohmann::json::exception&) {
    throw InputError("its probe lacks a member, or has one of the wrong type");
}

} // namespace cuatlas

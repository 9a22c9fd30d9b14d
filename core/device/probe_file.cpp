#include "core/device/probe_file.h"

#include "core/base/text.h"
#include "core/device/cache_inference.h"
#include "core/device/probe_error.h"
#include "core/device/probe_json.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace cuatlas {

using OrderedJson = nlohmann::ordered_json;

// Each `describe` names a struct's fields once, for both writing and reading.
namespace {

constexpr int currentFormat = 1;
constexpr const char* formatKey = "cuatlas_probe";

void describe(DeviceName& it, auto field)
{
    field("ordinal", it.ordinal);
    field("name", it.name);
    field("arch", it.arch);
}

void describe(DeviceLimits& it, auto field)
{
    field("constant", it.constant);
    field("usable_constant", it.usableConstant);
    field("shared_per_block", it.sharedPerBlock);
    field("shared_opt_in", it.sharedOptIn);
    field("shared_per_sm", it.sharedPerSm);
    field("shared_reserved", it.sharedReserved);
    field("registers_per_block", it.registersPerBlock);
    field("registers_per_sm", it.registersPerSm);
    field("threads_per_block", it.threadsPerBlock);
    field("threads_per_sm", it.threadsPerSm);
    field("warp_size", it.warpSize);
    field("sms", it.smCount);
    field("memory", it.memory);
    field("free_memory", it.freeMemory);
    field("default_stack", it.defaultStack);
}

void describe(Timing& it, auto field)
{
    field("cycles", it.cycles);
    field("low", it.low);
    field("high", it.high);
}

void describe(CurvePoint& it, auto field)
{
    field("x", it.x);
    describe(it.timing, field);
}

void describe(CurveSet& it, auto field)
{
    field("constant", it.constant);
    field("global", it.global);
    field("shared", it.shared);
}

void describe(ConflictCurve& it, auto field)
{
    field("stride", it.stride);
    field("curve", it.curve);
}

void describe(ReusePattern& it, auto field)
{
    field("lines", it.lines);
    describe(it.timing, field);
}

void describe(CacheCurves& it, auto field)
{
    field("repeats", it.repeats);
    field("interrupted", it.interrupted);
    field("first_reads", it.firstReads);
    field("stride", it.stride);
    field("latency", it.latency);
    field("divergence", it.divergence);
    field("conflicts", it.conflicts);
    field("patterns", it.patterns);
}

void describe(CacheLevel& it, auto field)
{
    field("size", it.size);
    field("holds_all", it.holdsAll);
    field("line", it.line);
    field("hit", it.hit);
    field("ways", it.ways);
    field("replacement", it.replacement);
}

void describe(CacheShape& it, auto field)
{
    field("levels", it.levels);
    field("miss", it.miss);
    field("cycles_per_address", it.cyclesPerAddress);
    field("spread", it.spread);
    field("busy", it.busy);
}

void describe(DriverVariable& it, auto field)
{
    field("address", it.address);
    field("size", it.size);
}

void describe(DriverKernel& it, auto field)
{
    field("constant", it.constant);
    field("shared", it.shared);
    field("local", it.local);
    field("registers", it.registers);
    field("max_threads", it.maxThreads);
}

void describe(DriverModule& it, auto field)
{
    field("name", it.name);
    field("arch", it.arch);
    field("digest", it.digest);
    field("status", it.status);
    field("problem", it.problem);
    field("load_bytes", it.loadBytes);
    field("stack_bytes", it.stackBytes);
    field("stack_measured", it.stackMeasured);
    field("variables", it.variables);
    field("kernels", it.kernels);
}

void describe(DeviceProbe& it, auto field)
{
    describe(it.device, field);
    field("limits", it.limits);
    field("problems", it.problems);
    field("cache", it.cache);
    field("modules", it.modules);
    field("curves", it.curves);
}

void describe(Probe& it, auto field)
{
    field("host", it.host);
    field("time", it.time);
    field("driver", it.driver);
    field("available", it.available);
    field("devices", it.devices);
}

template <typename T, template <typename...> typename Template>
constexpr bool isA = false;
template <template <typename...> typename Template, typename... Arguments>
constexpr bool isA<Template<Arguments...>, Template> = true;

template <typename T>
constexpr bool isPlain = std::is_arithmetic_v<T> || std::is_enum_v<T> || std::is_same_v<T, std::string>;

template <typename T>
OrderedJson jsonOf(T& value)
{
    if constexpr (std::is_same_v<T, double>) {
        return std::round(value * 10000) / 10000;
    } else if constexpr (isPlain<T>) {
        return value;
    } else if constexpr (std::is_same_v<T, Arch>) {
        return value.name();
    } else if constexpr (isA<T, std::optional>) {
        return value ? jsonOf(*value) : OrderedJson();
    } else if constexpr (isA<T, std::vector>) {
        OrderedJson json = OrderedJson::array();
        for (auto& item : value)
            json.push_back(jsonOf(item));
        return json;
    } else {
        OrderedJson json = OrderedJson::object();
        const auto add = [&](const std::string& key, auto& item) { json[key] = jsonOf(item); };
        if constexpr (isA<T, std::map>)
            for (auto& [key, item] : value)
                add(key, item);
        else
            describe(value, add);
        return json;
    }
}

[[noreturn]] void damaged(std::string_view detail)
{
    throw ProbeError(fmt::format("The probe file is damaged: {}.", detail));
}

template <typename T>
void read(const OrderedJson& json, T& value)
{
    if constexpr (isPlain<T>) {
        // No figure is negative, and none may wrap round.
        if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>)
            if (!json.is_number_unsigned() || !std::in_range<T>(json.get<std::uint64_t>()))
                damaged("a count or a size is not a whole number in its range");
        json.get_to(value);
    } else if constexpr (std::is_same_v<T, Arch>) {
        const std::optional<Arch> arch = Arch::parse(json.get<std::string>());
        if (!arch)
            damaged("it names no known architecture");
        value = *arch;
    } else if constexpr (isA<T, std::optional>) {
        if (!json.is_null())
            read(json, value.emplace());
    } else if constexpr (isA<T, std::vector>) {
        for (const OrderedJson& item : json.get_ref<const OrderedJson::array_t&>())
            read(item, value.emplace_back());
        if constexpr (std::is_same_v<T, Curve>)
            if (std::ranges::adjacent_find(value, std::greater_equal(), &CurvePoint::x) != value.end() ||
                (!value.empty() && value.front().x == 0))
                damaged("a curve's points are out of order");
    } else if constexpr (isA<T, std::map>) {
        for (const auto& [key, item] : json.get_ref<const OrderedJson::object_t&>())
            read(item, value[key]);
    } else {
        describe(value, [&](const char* key, auto& item) { read(json.at(key), item); });
    }
}

template <typename T>
T readAs(const OrderedJson& json)
{
    T value;
    read(json, value);
    return value;
}

} // namespace

// The first of each list stands for a word that a later release adds.
NLOHMANN_JSON_SERIALIZE_ENUM(Replacement, {{Replacement::NotDetermined, nullptr},
                                           {Replacement::Lru, "lru"},
                                           {Replacement::Fifo, "fifo"},
                                           {Replacement::Neither, "neither"}})
OrderedJson limitsJson(const DeviceLimits& limits)
{
    DeviceLimits copy = limits;
    return jsonOf(copy);
}

OrderedJson cacheJson(const CacheShape& cache)
{
    CacheShape copy = cache;
    return jsonOf(copy);
}

OrderedJson curvesJson(const CacheCurves& curves)
{
    CacheCurves copy = curves;
    return jsonOf(copy);
}

DeviceLimits limitsFrom(const OrderedJson& json)
{
    return readAs<DeviceLimits>(json);
}

CacheShape cacheFrom(const OrderedJson& json)
{
    return readAs<CacheShape>(json);
}

CacheCurves curvesFrom(const OrderedJson& json)
{
    return readAs<CacheCurves>(json);
}

std::string probeFileText(const Probe& probe)
{
    Probe copy = probe;
    OrderedJson json{{formatKey, currentFormat}};
    json.update(jsonOf(copy));
    return json.dump(-1, ' ', false, OrderedJson::error_handler_t::replace) + '\n';
}

bool looksLikeProbeFile(std::string_view start)
{
    return contains(start.substr(0, 256), fmt::format("\"{}\"", formatKey));
}

Probe parseProbeFile(std::string_view text)
try {
    if (!contains(text, formatKey))
        throw ProbeError("It is not a probe file. Make one with cuatlas-probe, or with cuatlas probe -o FILE.");
    const OrderedJson json = OrderedJson::parse(text);
    if (const int format = json.at(formatKey); format > currentFormat)
        throw ProbeError(fmt::format("The probe file has format {}, and this cuatlas reads up to format {}. "
                                     "Update cuatlas.",
                                     format, currentFormat));
    Probe probe;
    read(json, probe);
    for (DeviceProbe& device : probe.devices)
        device.cache = device.curves ? std::optional(inferCache(*device.curves)) : std::nullopt;
    return probe;
} catch (const OrderedJson::exception& error) {
    const std::string_view words = error.what();
    damaged(words.substr(words.find("] ") + 2, 160));
}

} // namespace cuatlas

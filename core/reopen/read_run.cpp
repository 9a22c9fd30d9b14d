#include "core/reopen/read_parts.h"
#include "core/saved/json_names.h"

namespace cuatlas {
namespace {

/// A size that a program asked for, which a mistake can make as large as any number.
Bytes askedFrom(const Fields& fields, std::string_view key)
{
    const std::optional<JsonValue> size = fields.find(key);
    return size && size->is_uint64() ? size->get_uint64().value_unsafe() : fields.get<Bytes>(key);
}

MemoryMoment momentFrom(const Fields& holder, std::string_view key)
{
    if (!holder.has(key))
        throw InputError(fmt::format("\"{}\" is missing", key));
    const Fields fields(*holder.find(key));
    MemoryMoment moment{fields.get<std::uint64_t>("milliseconds"), fields.need<Bytes>("total")};
    Bytes sum = 0;
    for (const JsonValue json : fields.items("uses")) {
        const Fields use(json);
        moment.uses.push_back({use.need<MemoryUse::Kind>("kind"), use.need<Bytes>("size"),
                               use.get<std::string>("function"), use.list<std::string>("callers"),
                               use.get<std::uint64_t>("allocations"), askedFrom(use, "asked")});
        sum += moment.uses.back().size;
    }
    if (sum != moment.total)
        throw InputError("the uses of a run's memory do not add up to its total");
    return moment;
}

ProcessMemory memoryFrom(const Fields& fields)
{
    ProcessMemory memory{.process = fields.need<std::string>("process"),
                         .device = fields.get<int>("device"),
                         .gpu = fields.get<std::string>("gpu"),
                         .arch = fields.need<Arch>("arch"),
                         .capacity = fields.need<Bytes>("capacity"),
                         .countsOthers = fields.get<bool>("counts_others"),
                         .peak = momentFrom(fields, "peak")};
    if (const std::optional<JsonValue> json = fields.find("failed_allocation")) {
        const Fields failed(*json);
        memory.failed = {askedFrom(failed, "size"), failed.get<std::string>("function"),
                         failed.get<std::uint64_t>("count"), momentFrom(failed, "held"), failed.get("fatal", true)};
    }
    for (const JsonValue sample : fields.items("timeline"))
        memory.timeline.push_back(
            {Fields(sample).need<std::uint64_t>("milliseconds"), Fields(sample).need<Bytes>("total")});
    return memory;
}

} // namespace

Run runFrom(const Fields& fields)
{
    Run run{fields.list<std::string>("command"), fields.maybe<int>("exit_code"), fields.maybe<int>("signal")};
    for (const JsonValue memory : fields.items("memory"))
        run.memory.push_back(memoryFrom(Fields(memory)));
    return run;
}

} // namespace cuatlas

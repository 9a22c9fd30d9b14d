#include "core/reopen/read_parts.h"
#include "core/saved/json_names.h"

namespace cuatlas {
namespace {

std::optional<Dim3> sidesFrom(const Fields& fields, std::string_view key)
{
    if (!fields.has(key))
        return std::nullopt;
    const std::vector<std::uint64_t> sides = fields.list<std::uint64_t>(key);
    if (sides.size() != 3 || std::ranges::max(sides) > UINT32_MAX)
        throw InputError(fmt::format("\"{}\" is not three numbers", key));
    return Dim3{std::uint32_t(sides[0]), std::uint32_t(sides[1]), std::uint32_t(sides[2])};
}

Launch launchFrom(const Fields& fields)
{
    return {.from = fields.get<Launch::From>("from"),
            .block = sidesFrom(fields, "block"),
            .grid = sidesFrom(fields, "grid"),
            .dynamicShared = fields.maybe<Bytes>("dynamic_shared"),
            .optIn = fields.get("opt_in", Launch::OptIn::Unknown),
            .optInBytes = fields.get<Bytes>("opt_in_bytes"),
            .file = fields.get<std::string>("file"),
            .line = fields.get<int>("line"),
            .isGuarded = fields.get<bool>("guarded"),
            .roomElsewhere = fields.get<Bytes>("room_elsewhere"),
            .stages = fields.get<int>("stages"),
            .gpu = fields.maybe<Arch>("gpu"),
            .cluster = sidesFrom(fields, "cluster"),
            .count = fields.maybe<std::uint64_t>("count"),
            .inGraphs = fields.get<std::uint64_t>("in_graphs"),
            .error = fields.get<std::string>("error")};
}

} // namespace

void readLaunches(const Fields& fields, Function& kernel)
{
    kernel.requiredBlock = sidesFrom(fields, "required_block");
    for (const JsonValue launch : fields.items("launches"))
        kernel.launches.push_back(launchFrom(Fields(launch)));
}

} // namespace cuatlas

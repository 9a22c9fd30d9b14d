#include "core/base/text.h"
#include "core/model/labels.h"
#include "core/model/symbols.h"
#include "core/reopen/json_migration.h"
#include "core/reopen/read_parts.h"
#include "core/saved/json_names.h"

#include <algorithm>
#include <array>

namespace cuatlas {
namespace {

/// Has an error say where it is.
auto within(auto describe, auto read)
try {
    return read();
} catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", describe().substr(0, 200), error.what()));
}

Allocation allocationFrom(const Fields& fields)
{
    Allocation allocation{.kind = fields.need<AllocationKind>("kind"),
                          .managed = fields.get<bool>("managed"),
                          .alignment = fields.get<std::uint32_t>("alignment"),
                          .offset = fields.need<Bytes>("offset"),
                          .size = fields.need<Bytes>("size"),
                          .symbol = fields.get<std::string>("symbol")};
    const bool isDeclared = allocation.kind == AllocationKind::Variable || allocation.kind == AllocationKind::Parameter;
    allocation.origin = fields.get("origin", isDeclared ? Origin::User : Origin::Toolchain);
    Provenance provenance{.description = fields.get<std::string>("description"),
                          .spareOf = fields.get<std::string>("spare_of"),
                          .addressOf = fields.get<std::string>("address_of"),
                          .file = fields.get<std::string>("file"),
                          .line = fields.get<int>("line"),
                          .type = fields.get<std::string>("type"),
                          .object = fields.get<std::string>("object"),
                          .linkage = fields.get<Linkage>("linkage"),
                          .hostTakesAddress = fields.get<bool>("host_takes_address"),
                          .namedInSkippedCode = fields.get<bool>("named_in_skipped_code"),
                          .contents = parseNumber(fields.get<std::string>("contents")).value_or(0)};
    recoverFromDescription(provenance);
    readDetails(fields, allocation.size, provenance);
    if (fields.has("read_by"))
        provenance.readBy = fields.list<std::string>("read_by");
    if (provenance != Provenance())
        allocation.sharedProvenance = std::make_shared<Provenance>(std::move(provenance));
    return allocation;
}

Space spaceOf(Role role)
{
    if (role == Role::Initialised || role == Role::Zeroed || role == Role::Unsplit)
        return Space::Global;
    if (role == Role::StaticShared)
        return Space::Shared;
    return role == Role::Stack ? Space::Local : Space::Constant;
}

/// The views and the findings rest on these without checking them.
void requireSound(const Region& region, bool ofFunction)
{
    const auto require = [](bool holds, const char* otherwise) {
        if (!holds)
            throw InputError(otherwise);
    };
    require(spaceOf(region.role) == region.space && region.role != Role::SharedAtLaunch,
            "its role is not one of its space");
    const bool isModules = region.role == Role::User || region.space == Space::Global;
    const bool isFunctions = region.role == Role::Parameters || region.role == Role::StaticShared;
    require(ofFunction ? !isModules : !isFunctions, ofFunction ? "it belongs to a module" : "it belongs to a kernel");
    require(region.bank.has_value() == (region.space == Space::Constant),
            "only a constant bank has a number, and each has");
    require(region.limit || (!isFunctions && region.role != Role::User), "it has no limit");
    require(!region.limit || region.space != Space::Global, "global memory has no limit");
    require(!region.limit || *region.limit > region.reserved(), "its limit leaves no room");
    if (!coversExactly(region))
        throw InputError(fmt::format("its allocations do not cover its {} exactly", bytesText(region.used)));
}

std::vector<Region> regionsFrom(const Fields& holder, bool ofFunction)
{
    std::vector<Region> regions;
    const JsonValues items = holder.items("regions");
    regions.reserve(items.size());
    for (const JsonValue json : items) {
        const Fields fields(json);
        const auto space = fields.need<Space>("space");
        const Role usual = space == Space::Global   ? Role::Unsplit
                           : space == Space::Shared ? Role::StaticShared
                           : space == Space::Local  ? Role::Stack
                                                    : Role::Other;
        Region region{.space = space,
                      .role = fields.get("role", usual),
                      .certainty = fields.get<Certainty>("certainty"),
                      .offsetsKnown = fields.get("offsets_known", true),
                      .bank = fields.maybe<int>("bank"),
                      .limit = fields.maybe<Bytes>("limit")};
        // The report lists the user's bank even where its size is not known.
        if (fields.isNull("used") && fields.items("allocations").empty())
            continue;
        within([&] { return regionLabel(region); },
               [&] {
                   region.used = fields.need<Bytes>("used");
                   const JsonValues allocations = fields.items("allocations");
                   region.allocations.reserve(allocations.size());
                   for (const JsonValue allocation : allocations)
                       region.allocations.push_back(allocationFrom(Fields(allocation)));
                   requireSound(region, ofFunction);
               });
        regions.push_back(std::move(region));
    }
    return regions;
}

Function functionFrom(const Fields& fields, const std::string& symbol)
{
    Function function{.symbol = symbol,
                      .registers = fields.maybe<int>("registers"),
                      .stack = fields.maybe<Bytes>("stack"),
                      .stackUnbounded = fields.get<bool>("stack_unbounded"),
                      .frame = fields.maybe<Bytes>("frame"),
                      .spillStores = fields.maybe<Bytes>("spill_stores"),
                      .spillLoads = fields.maybe<Bytes>("spill_loads"),
                      .usesDynamicShared = fields.maybe<bool>("dynamic_shared"),
                      .launchBound = fields.maybe<int>("launch_bound"),
                      .codeBytes = fields.maybe<Bytes>("code"),
                      .regions = regionsFrom(fields, true)};
    FunctionSource source{.file = fields.get<std::string>("file"),
                          .line = fields.get<int>("line"),
                          .recursesIn = fields.get<std::string>("recurses_in"),
                          .copiedParameters = fields.list<std::size_t>("copied_parameters")};
    readDetails(fields, source);
    readLaunches(fields, function);
    if (source != FunctionSource())
        function.editSource() = std::move(source);
    return function;
}

std::vector<Function> functionsFrom(const JsonValues& items)
{
    std::vector<Function> functions;
    functions.reserve(items.size());
    for (const JsonValue json : items) {
        const Fields fields(json);
        const auto symbol = fields.need<std::string>("symbol");
        functions.push_back(within([&] { return shortName(symbol); }, [&] { return functionFrom(fields, symbol); }));
    }
    return functions;
}

Refusal refusalFrom(const Fields& fields)
{
    Refusal refusal{.tool = fields.need<std::string>("tool"),
                    .role = fields.need<Role>("role"),
                    .kernel = fields.get<std::string>("kernel"),
                    .size = fields.maybe<Bytes>("size"),
                    .limit = fields.maybe<Bytes>("limit"),
                    .text = fields.get<std::string>("text")};
    constexpr std::array limited{Role::User, Role::Literals, Role::Parameters, Role::StaticShared};
    if (std::ranges::count(limited, refusal.role) == 0 || (refusal.role == Role::User && !refusal.kernel.empty()))
        throw InputError("a refusal is about no limit");
    return refusal;
}

} // namespace

Module moduleFrom(const Fields& fields)
{
    Module module{.name = fields.need<std::string>("name")};
    within([&] { return module.name; },
           [&] {
               module.arch = fields.maybe<Arch>("arch");
               module.basis = fields.need<Basis>("basis");
               module.relocatable = fields.get<bool>("relocatable");
               module.partial = fields.get<bool>("partial");
               module.debug = fields.get<bool>("debug");
               module.hasTypes = fields.get<bool>("has_types");
               module.whatIf = fields.get<bool>("what_if");
               module.compiler = fields.get<std::string>("compiler");
               module.foundByScan = fields.get<bool>("found_by_scan");
               module.isFromObject = fields.get<bool>("from_object");
               module.wasRun = fields.get<bool>("was_run");
               module.language = fields.get("language", fields.get<bool>("triton") ? Language::Triton : Language::Cuda);
               module.isSparePtx = fields.get<bool>("spare_ptx");
               module.toolkit = parseRelease(fields.get<std::string>("toolkit"));
               module.linkedFrom = fields.list<std::string>("linked_from");
               if (const std::optional<JsonValue> link = fields.find("link")) {
                   const auto unused = Fields(*link).list<std::string>("unused_constants");
                   module.linkUses = {Fields(*link).get<bool>("drops_unused"), {unused.begin(), unused.end()}};
               }
               module.dynamicAlignment = fields.get<std::uint32_t>("dynamic_alignment");
               module.notes = fields.list<std::string>("notes");
               if (!fields.has("regions"))
                   throw InputError("\"regions\" is missing");
           });
    within([&] { return moduleLabel(module); },
           [&] {
               module.regions = regionsFrom(fields, false);
               module.kernels = functionsFrom(fields.items("kernels"));
               module.deviceFunctions = functionsFrom(fields.items("functions"));
               for (const JsonValue refusal : fields.items("refusals"))
                   module.refusals.push_back(refusalFrom(Fields(refusal)));
           });
    settleLaunches(module);
    return module;
}

} // namespace cuatlas

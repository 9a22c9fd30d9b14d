#include "core/reopen/json_migration.h"

#include "core/base/text.h"

namespace cuatlas {
namespace {

/// 4 for "3 of 4 variables".
std::size_t askedIn(const std::string& message, std::string_view noun)
{
    const std::string_view head = std::string_view(message).substr(0, message.find(noun));
    const std::vector<std::string_view> words = split(head, " ");
    return words.empty() ? 0 : parseNumber(replaced(std::string(words.back()), ",", "")).value_or(0);
}

} // namespace

void recoverFromDescription(Provenance& provenance)
{
    const auto recover = [&](std::string& field, std::string_view start) {
        if (field.empty() && provenance.description.starts_with(start))
            field = provenance.description.substr(start.size());
    };
    recover(provenance.spareOf, "spare copy of ");
    recover(provenance.addressOf, "address of ");
}

SavedConfirmation recoverConfirmation(const Fields& module, const JsonValues& findings)
{
    const auto message = module.need<std::string>("message");
    if (message.starts_with("Not confirmed: "))
        return {.otherBuild = contains(message, "another build")};
    if (message.starts_with("Confirmed") || !module.items("disagreements").empty())
        return {LoadStatus::Loaded, false, askedIn(message, " variable"), askedIn(message, " kernel")};
    for (const JsonValue json : findings)
        if (const Fields finding(json); finding.get<std::string>("id") == "driver-refuses-module" &&
                                        finding.get<std::string>("module") == module.get<std::string>("name") &&
                                        finding.maybe<Arch>("arch") == module.maybe<Arch>("arch"))
            return {finding.has("cure") ? LoadStatus::DriverTooOld : LoadStatus::Refused};
    return {LoadStatus::OtherArchitecture};
}

std::vector<std::string> recoverProblems(std::vector<std::string> warnings)
{
    std::erase_if(warnings, [](const std::string& warning) { return warning.starts_with("The GPU was busy: "); });
    return warnings;
}

void recoverEqualTables(std::vector<Module>& modules, const JsonValues& findings)
{
    std::size_t group = 0;
    for (const JsonValue json : findings) {
        const Fields finding(json);
        if (finding.get<std::string>("id") != "equal-tables")
            continue;
        ++group;
        const auto name = finding.get<std::string>("module");
        const auto symbols = finding.list<std::string>("symbols");
        for (Module& module : modules)
            if (module.name == name)
                for (Region& region : module.regions)
                    for (Allocation& table : region.allocations)
                        if (table.provenance().contents == 0 && std::ranges::count(symbols, table.symbol) > 0)
                            table.editProvenance().contents = group;
    }
}

std::optional<UsedToolkit> recoverToolkit(std::string_view text)
{
    if (text.empty())
        return std::nullopt;
    return UsedToolkit{parseRelease(after(text, "CUDA ", " ")), std::string(after(text, " in "))};
}

} // namespace cuatlas

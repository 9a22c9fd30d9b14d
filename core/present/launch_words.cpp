#include "core/present/launch_words.h"

#include "core/analysis/launch_faults.h"
#include "core/analysis/occupancy.h"
#include "core/analysis/verdict.h"
#include "core/base/text.h"
#include "core/model/labels.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace cuatlas {
namespace {

std::string shareCell(const std::optional<Residency>& residency)
{
    if (!residency)
        return "?";
    return fmt::format("{}{}%", residency->isBestCase ? "<=" : "", std::lround(100 * residency->share()));
}

/// What its figures leave unsaid.
std::string remarksOn(const Module& module, const Function& kernel, const Launch& launch)
{
    std::string text;
    const auto add = [&](const std::string& remark) { text += (text.empty() ? "" : "; ") + remark; };
    if (const LaunchOutcome outcome = outcomeOf(module, kernel, launch); outcome != LaunchOutcome::Works)
        add(outcome == LaunchOutcome::Doubtful ? "may fail" : launch.error.empty() ? "fails" : "refused");
    if (!launch.file.empty())
        add(shortPlace(launch.file, launch.line));
    if (launch.cluster)
        add("clusters of " + sidesText(*launch.cluster));
    if (launch.inGraphs > 0)
        add(grouped(launch.inGraphs) + " in graphs");
    if (launch.from == Launch::From::JitCache) {
        const std::string gpus = gpusWithRoomFor(staticSharedOf(kernel).value_or(0) + launch.dynamicShared.value_or(0));
        add("fits " + (gpus.empty() ? "no GPU" : gpus));
    }
    return text;
}

std::string launchText(const Module& module, const Function& kernel, const Launch& launch)
{
    const std::string remarks = remarksOn(module, kernel, launch);
    return fmt::format("{} threads, {} dynamic bytes{}{}", launch.block ? sidesText(*launch.block) : "?",
                       launch.dynamicShared ? grouped(*launch.dynamicShared) : "?",
                       !launch.count       ? ""
                       : *launch.count > 1 ? ", " + grouped(*launch.count) + " times"
                                           : ", once",
                       remarks.empty() ? "" : " (" + remarks + ")");
}

struct LaunchAt {
    Place place;
    const Launch* launch;
    LaunchOutcome outcome;
};

WordTable launchTable(const Snapshot& snapshot, std::vector<LaunchAt> all, std::size_t mostRows)
{
    std::ranges::stable_sort(all, std::greater(), [](const LaunchAt& it) {
        return std::tuple(it.outcome, it.launch->dynamicShared, it.launch->count);
    });
    WordTable table{"Launches",
                    "Launches, failing ones and the most shared memory first",
                    {"Count", "Block", "Dynamic shared", "Blocks an SM", "Occupancy", "Kernel"},
                    {},
                    all.size()};
    all.resize(std::min(all.size(), mostRows));
    for (const auto& [place, launch, outcome] : all) {
        const Module& module = snapshot.modules[place.module];
        const Function& kernel = module.kernels[*place.kernel];
        const std::optional<Residency> residency = residencyOf(module, kernel, *launch);
        const std::string remarks = remarksOn(module, kernel, *launch);
        const bool works = outcome == LaunchOutcome::Works;
        table.rows.push_back(
            {launch->count ? grouped(*launch->count) : "?", launch->block ? sidesText(*launch->block) : "?",
             launch->dynamicShared ? grouped(*launch->dynamicShared) : "?",
             !works                                                ? "-"
             : residency && launch->block && launch->dynamicShared ? grouped(Bytes(residency->occupancy().blocks()))
                                                                   : "?",
             works ? shareCell(residency) : "-",
             placeLabel(snapshot, place) + (remarks.empty() ? "" : ": " + remarks)});
    }
    return table;
}

WordTable idleTable(const Snapshot& snapshot, std::vector<Place> idle, std::size_t mostRows)
{
    const auto codeAt = [&](const Place& it) { return snapshot.modules[it.module].kernels[*it.kernel].codeBytes; };
    std::ranges::stable_sort(idle, std::greater(), codeAt);
    WordTable table{
        "Never Launched", "Kernels that were loaded and never launched", {"Code", "Kernel"}, {}, idle.size()};
    idle.resize(std::min(idle.size(), mostRows));
    for (const Place& place : idle)
        table.rows.push_back({codeAt(place) ? grouped(*codeAt(place)) : "?", placeLabel(snapshot, place)});
    return table;
}

} // namespace

std::string occupancyCell(const Module& module, const Function& kernel)
{
    return shareCell(residencyOf(module, kernel));
}

std::string dynamicCell(const Function& kernel)
{
    std::optional<Bytes> most;
    for (const Launch& launch : kernel.launches)
        most = std::max(most, launch.dynamicShared);
    const bool isOpen =
        !most || std::ranges::count(kernel.launches, std::optional<Bytes>(), &Launch::dynamicShared) > 0;
    if (isOpen)
        return kernel.usesDynamicShared == true || most > 0U ? " + dynamic" : "";
    return most > 0U ? " + " + grouped(*most) + " dynamic" : "";
}

std::vector<Fact> launchFactsOf(const Module& module, const Function& kernel)
{
    constexpr std::size_t mostListed = 6;
    std::vector<Fact> facts;
    for (std::size_t index = 0; index < std::min(kernel.launches.size(), mostListed); ++index)
        facts.push_back({"Launch", launchText(module, kernel, kernel.launches[index])});
    if (kernel.launches.size() > mostListed)
        facts.push_back({"Launch", "in " + counted(kernel.launches.size() - mostListed, "more shape")});
    if (kernel.launches.empty() && module.wasRun)
        facts.push_back({"Launch", "none in this run"});
    if (kernel.usesDynamicShared != false || kernel.atLaunch)
        if (std::string room = dynamicRoomText(module, kernel); !room.empty())
            facts.push_back({"Can ask for", std::move(room)});
    if (const std::optional<Residency> residency = residencyOf(module, kernel)) {
        const Occupancy occupancy = residency->occupancy();
        const std::optional<Saving> saving = savingForNextBlock(*residency->sm, residency->needs);
        facts.push_back(
            {"Occupancy", fmt::format("{}{}%: {} of {} threads, limited by {}.{}",
                                      residency->isBestCase ? "at best " : "", std::lround(100 * residency->share()),
                                      counted(Bytes(occupancy.blocks()), "block"), residency->needs.threads,
                                      listed(occupancy.limitedBy()), saving ? " " + savingText(*saving) : "")});
    }
    return facts;
}

std::vector<WordTable> launchTablesOf(const Snapshot& snapshot, std::size_t mostRows)
{
    std::vector<LaunchAt> launches;
    std::vector<Place> idle;
    const std::vector<bool> inALink = wentIntoALink(snapshot.modules);
    for (std::size_t index = 0; index < inALink.size(); ++index) {
        const Module& module = snapshot.modules[index];
        for (std::size_t kernel = 0; !inALink[index] && kernel < module.kernels.size(); ++kernel) {
            for (const Launch& launch : module.kernels[kernel].launches)
                launches.push_back({{index, kernel}, &launch, outcomeOf(module, module.kernels[kernel], launch)});
            if (module.wasRun && module.kernels[kernel].launches.empty())
                idle.push_back({index, kernel});
        }
    }
    std::vector tables{launchTable(snapshot, std::move(launches), mostRows),
                       idleTable(snapshot, std::move(idle), mostRows)};
    std::erase_if(tables, [](const WordTable& table) { return table.rows.empty(); });
    return tables;
}

} // namespace cuatlas

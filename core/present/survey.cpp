#include "core/present/survey.h"

#include "core/model/symbols.h"

#include <algorithm>

namespace cuatlas {

SurveyPtr surveyOf(SnapshotPtr snapshot, bool whole)
{
    auto survey = std::make_shared<Survey>(
        Survey{.whole = whole, .ranking = rankByFullness(*snapshot), .findings = findingsOf(*snapshot)});
    survey->firstConcern = firstConcernIn(*snapshot, survey->ranking);
    for (const Arch arch : architecturesOf(*snapshot))
        survey->concerns[arch] = *firstConcernIn(*snapshot, survey->ranking, arch);
    for (const Gauge& gauge : survey->ranking)
        survey->concerns.try_emplace(snapshot->modules[gauge.place.module].arch, gauge);
    survey->snapshot = std::move(snapshot);
    return survey;
}

std::optional<Place> samePlace(const Snapshot& from, const Place& place, const Snapshot& to, std::optional<Arch> arch)
{
    const Module& before = from.modules[place.module];
    const auto module = std::ranges::find_if(
        to.modules, [&](const Module& other) { return other.arch == arch && other.name == before.name; });
    if (module == to.modules.end())
        return std::nullopt;
    Place found{std::size_t(module - to.modules.begin())};
    if (!place.kernel)
        return found;

    const std::string& symbol = before.kernels[*place.kernel].symbol;
    auto kernel = std::ranges::find(module->kernels, symbol, &Function::symbol);
    // The symbol of a static kernel changes with its file's contents.
    if (kernel == module->kernels.end())
        kernel = std::ranges::find(module->kernels, demangled(symbol),
                                   [](const Function& other) { return demangled(other.symbol); });
    if (kernel != module->kernels.end())
        found.kernel = std::size_t(kernel - module->kernels.begin());
    return found;
}

} // namespace cuatlas

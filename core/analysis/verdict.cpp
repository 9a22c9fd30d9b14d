#include "core/analysis/verdict.h"

#include "core/analysis/caveats.h"
#include "core/analysis/launch_faults.h"
#include "core/analysis/probe_effects.h"
#include "core/base/text.h"
#include "core/model/labels.h"
#include "core/model/symbols.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <memory_resource>
#include <unordered_map>

namespace cuatlas {
namespace {

std::string_view fitLabel(Fit fit)
{
    switch (fit) {
    case Fit::Fits:
        return "Fits";
    case Fit::NearlyFull:
        return "Fits, nearly full";
    case Fit::Over:
        return "Does not fit";
    case Fit::Unknown:
        break;
    }
    return "Cannot tell";
}

/// Copies of one table count together, since together they are the cause.
std::string largestOf(const Region& region, const Function* owner)
{
    struct Share {
        std::string_view name;
        Bytes size = 0;
        int copies = 0;
    };
    std::vector<Share> shares;
    const std::vector<AllocationName> names = allocationNames(region, owner);
    std::pmr::monotonic_buffer_resource arena;
    std::pmr::unordered_map<std::string_view, std::size_t> shareOfName(names.size(), &arena);
    for (std::size_t i = 0; i < names.size(); ++i) {
        const Allocation& allocation = region.allocations[i];
        const bool named = !allocation.symbol.empty() || !allocation.provenance().description.empty();
        if (!named && allocation.kind != AllocationKind::Parameter)
            continue;
        const auto [entry, isNew] = shareOfName.try_emplace(names[i].whole, shares.size());
        if (isNew)
            shares.push_back({names[i].brief});
        shares[entry->second].size += allocation.size;
        ++shares[entry->second].copies;
    }
    if (shares.empty())
        return {};

    std::ranges::stable_sort(shares, std::greater(), &Share::size);
    shares.resize(std::min<std::size_t>(shares.size(), 3));
    std::vector<std::string> parts;
    parts.reserve(shares.size());
    for (const Share& share : shares)
        parts.push_back(share.copies == 1
                            ? fmt::format("{} ({} B)", share.name, grouped(share.size))
                            : fmt::format("{} ({} B in {} copies)", share.name, grouped(share.size), share.copies));
    return "Largest: " + listed(parts);
}

} // namespace

std::string placeLabel(const Snapshot& snapshot, const Place& place)
{
    const Module& module = snapshot.modules[place.module];
    // A variant of a Triton kernel is a module, and has the kernel's name.
    if (!place.kernel || (module.isTriton() && module.basis != Basis::Log))
        return moduleLabel(module);
    return fmt::format("{} in {}", snapshot.nameOf(module.kernels[*place.kernel]), hostLabel(module));
}

Verdict verdictOf(const Snapshot& snapshot, const Gauge& gauge)
{
    const Module& module = snapshot.modules[gauge.place.module];
    const Region* region = regionOf(snapshot, gauge);
    const Fit fit = gauge.fit() == Fit::Over || snapshot.isComplete() ? gauge.fit() : Fit::Unknown;
    std::string label(fit == gauge.fit() ? fitLabel(fit) : "Cannot tell, only partly seen");
    if (module.relocatable && fit == Fit::Fits)
        label += " alone";
    Verdict verdict{
        .fit = fit, .headline = fmt::format("{}: {}", label, gauge.text()), .coverage = coverageText(snapshot)};
    verdict.scope = fmt::format("{} of {}, {}{}{}", region ? regionLabel(*region) : std::string(roleLabel(gauge.role)),
                                placeLabel(snapshot, gauge.place), basisLabel(module.basis),
                                module.relocatable ? ", before its device link" : "",
                                module.foundByScan ? ", found by a scan" : "");
    if (region != nullptr)
        verdict.responsible = largestOf(*region, gauge.place.kernel ? &module.kernels[*gauge.place.kernel] : nullptr);
    if (gauge.role == Role::SharedAtLaunch && gauge.refused) {
        const Function& kernel = module.kernels[*gauge.place.kernel];
        const Launch& launch = kernel.launches[kernel.atLaunch->launch];
        if (gauge.used <= gauge.limit || faultsOf(module, kernel, launch).size() > 1)
            verdict.headline = "Cannot launch: " + whyItFails(module, kernel, launch);
    }
    verdict.limitSource = limitSource(snapshot, gauge);
    verdict.confirmed = isConfirmed(snapshot, gauge);
    return verdict;
}

std::vector<Contribution> contributionsTo(const Region& region)
{
    std::map<std::string, Bytes> sizes;
    Bytes rest = 0;
    for (const Allocation& allocation : region.allocations) {
        const std::string& object = allocation.provenance().object;
        (object.empty() ? rest : sizes[object]) += allocation.size;
    }
    std::vector<Contribution> contributions;
    contributions.reserve(sizes.size() + 1);
    for (const auto& [object, size] : sizes)
        contributions.push_back({object, size});
    if (rest > 0 && !sizes.empty())
        contributions.push_back({"the link itself", rest});
    std::ranges::stable_sort(contributions, std::greater(), &Contribution::size);
    return contributions;
}

} // namespace cuatlas

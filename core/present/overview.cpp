#include "core/present/overview.h"

#include "core/model/labels.h"

#include <algorithm>
#include <numeric>

namespace cuatlas {

Overview overviewOf(const Snapshot& snapshot)
{
    const std::vector<bool> inALink = wentIntoALink(snapshot.modules);
    Overview overview;
    for (const Gauge& gauge : rankByFullness(snapshot)) {
        if (!gauge.place.kernel)
            overview.modules.push_back(gauge);
        else if (!inALink[gauge.place.module] || gauge.fit() == Fit::Over)
            overview.kernels.push_back(gauge);
    }
    return overview;
}

std::string moduleRemarks(const Module& module)
{
    std::string remarks(module.basis == Basis::Binary ? "" : basisLabel(module.basis));
    const auto add = [&](std::string_view remark) { remarks.append(remarks.empty() ? "" : ", ").append(remark); };
    if (module.relocatable)
        add("before its link");
    if (module.foundByScan)
        add("found by a scan");
    if (!module.compiler.empty() && !module.compiler.starts_with("nvcc"))
        add("by " + module.compiler);
    return remarks;
}

std::vector<std::size_t> largestFirst(const Region& region)
{
    std::vector<std::size_t> order(region.allocations.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t index) { return region.allocations[index].size; });
    return order;
}

} // namespace cuatlas

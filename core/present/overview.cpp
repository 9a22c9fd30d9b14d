#include "core/present/overview.h"

#include "core/base/text.h"
#include "core/model/labels.h"

#include <algorithm>
#include <numeric>

namespace cuatlas {
namespace {

const std::string unknown = "?";

std::string sizeOf(const Region* region, const std::string& ifAbsent)
{
    if (region == nullptr)
        return ifAbsent;
    const char* hedge =
        region->certainty == Certainty::AtLeast ? ">=" : (region->certainty == Certainty::Approximate ? "~" : "");
    return hedge + grouped(region->used);
}

std::string headroomOf(const Gauge& gauge)
{
    if (!gauge.used)
        return unknown;
    return *gauge.used > gauge.limit ? "-" + grouped(*gauge.used - gauge.limit) : grouped(gauge.limit - *gauge.used);
}

std::string stackOf(const Function& kernel)
{
    if (kernel.stackUnbounded)
        return "unbounded";
    if (kernel.stack)
        return grouped(*kernel.stack);
    return kernel.frame > 0 ? ">=" + grouped(*kernel.frame) : unknown;
}

} // namespace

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

std::vector<std::string> moduleFigures(const Snapshot& snapshot, std::size_t module)
{
    const Module& of = snapshot.modules[module];
    const std::optional<Bytes> global = globalBytes(of);
    return {sizeOf(of.userBank(), unknown), headroomOf(constantGauge(snapshot, module)),
            global ? grouped(*global) : unknown, of.partial ? unknown : grouped(of.kernels.size())};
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

std::vector<std::string> kernelFigures(const Function& kernel)
{
    const Region* parameters = findRegion(kernel.regions, Role::Parameters);
    return {sizeOf(findRegion(kernel.regions, Role::StaticShared), unknown) +
                (kernel.usesDynamicShared == true ? " + dynamic" : ""),
            sizeOf(parameters, unknown),
            sizeOf(findRegion(kernel.regions, Role::Literals), kernel.registers && parameters ? "0" : unknown),
            kernel.registers ? std::to_string(*kernel.registers) : unknown, stackOf(kernel)};
}

std::vector<std::size_t> largestFirst(const Region& region)
{
    std::vector<std::size_t> order(region.allocations.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t index) { return region.allocations[index].size; });
    return order;
}

} // namespace cuatlas

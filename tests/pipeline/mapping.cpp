#include "mapping.h"

#include "support/catch.h"

#include "core/model/labels.h"
#include "core/model/symbols.h"

#include <fmt/core.h>

#include <algorithm>

namespace cuatlas::test {
namespace {

std::vector<std::string> rowsOf(const Region& region, const Function* owner)
{
    std::vector<std::string> rows;
    for (const AllocationName& name : allocationNames(region, owner))
        rows.push_back(fmt::format("{} {}", name.brief, region.allocations[rows.size()].size));
    return rows;
}

std::string joined(const std::vector<std::string>& rows)
{
    std::string text;
    for (const std::string& row : rows)
        text += (text.empty() ? "" : ", ") + row;
    return text;
}

template <typename Item, typename Matches>
const Item& required(const std::vector<Item>& items, const std::string& what, Matches matches)
{
    const auto found = std::ranges::find_if(items, matches);
    if (found == items.end())
        throw std::runtime_error("there is no " + what);
    return *found;
}

} // namespace

SnapshotPtr mapOf(const Request& request)
{
    SnapshotPtr snapshot = analyze(request);
    std::vector<std::string> uncovered;
    for (const Module& module : snapshot->modules) {
        const auto check = [&](const std::vector<Region>& regions, const std::string& owner) {
            for (const Region& region : regions)
                if (!coversExactly(region))
                    uncovered.push_back(fmt::format("{} of {} {}", regionLabel(region), moduleLabel(module), owner));
        };
        check(module.regions, {});
        for (const auto* functions : {&module.kernels, &module.deviceFunctions})
            for (const Function& function : *functions)
                check(function.regions, function.symbol);
    }
    CHECK(joined(uncovered).empty());
    return snapshot;
}

SnapshotPtr mapOf(const std::string& path, const std::string& arch)
{
    Request request{.paths = {path}};
    if (!arch.empty())
        request.settings.architectures = {*Arch::parse(arch)};
    return mapOf(request);
}

const Module& moduleIn(const Snapshot& snapshot, const std::string& name, const std::string& arch)
{
    return required(
        snapshot.modules, fmt::format("module {} {}; unread: {}", name, arch, unreadOf(snapshot)),
        [&](const Module& module) { return module.name == name && (arch.empty() || archLabel(module.arch) == arch); });
}

const Function& kernelIn(const Module& module, const std::string& name)
{
    return required(module.kernels, "kernel " + name,
                    [&](const Function& kernel) { return shortName(kernel.symbol) == name; });
}

const Region& regionIn(const std::vector<Region>& regions, Role role)
{
    return required(regions, std::string(roleLabel(role)), [&](const Region& region) { return region.role == role; });
}

const Allocation& allocationIn(const Region& region, const std::string& name)
{
    return required(region.allocations, "variable " + name,
                    [&](const Allocation& entry) { return shortName(entry.symbol) == name; });
}

std::string layoutOf(const Region& region, const Function* owner)
{
    return joined(rowsOf(region, owner));
}

std::string sizesOf(const Region& region)
{
    std::vector<std::string> rows = rowsOf(region, nullptr);
    std::ranges::sort(rows);
    return joined(rows);
}

std::string unreadOf(const Snapshot& snapshot)
{
    std::string text;
    for (const Unread& unread : snapshot.unread)
        text += fmt::format("{}: {}\n{}", unread.input, unread.reason, unread.output);
    return text;
}

} // namespace cuatlas::test

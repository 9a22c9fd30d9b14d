#include "core/present/change.h"

#include "core/base/text.h"
#include "core/model/symbols.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace cuatlas {

std::string describeChange(const Region& before, const Region& after)
{
    // By name, since the symbol of a static variable changes with its file's contents.
    std::map<std::string, std::int64_t> growth;
    for (const auto& [region, sign] : {std::pair(&before, -1), std::pair(&after, 1)})
        for (const Allocation& allocation : region->allocations)
            if (!allocation.symbol.empty())
                growth[shortName(allocation.symbol)] += sign * std::int64_t(allocation.size);

    std::vector<std::pair<std::string, std::int64_t>> changed(growth.begin(), growth.end());
    std::erase_if(changed, [](const auto& entry) { return entry.second == 0; });
    if (changed.empty() && before.used == after.used)
        return {};
    std::ranges::stable_sort(changed, std::greater(), [](const auto& entry) { return std::abs(entry.second); });

    constexpr std::size_t mostNamed = 2;
    const auto withSign = [](std::int64_t bytes) { return (bytes < 0 ? "−" : "+") + grouped(Bytes(std::abs(bytes))); };
    const std::int64_t total = std::int64_t(after.used) - std::int64_t(before.used);
    std::vector<std::string> names;
    for (std::size_t i = 0; i < std::min(changed.size(), mostNamed); ++i) {
        const auto& [name, bytes] = changed[i];
        names.push_back(bytes == total ? name : fmt::format("{} ({})", name, withSign(bytes)));
    }
    if (changed.size() > mostNamed)
        names.push_back(grouped(changed.size() - mostNamed) + " more");

    return fmt::format("{} B{}{}", withSign(total), names.empty() ? "" : ": ", listed(names));
}

} // namespace cuatlas

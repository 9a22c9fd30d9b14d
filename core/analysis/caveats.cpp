#include "core/analysis/caveats.h"

#include "core/base/text.h"

#include <algorithm>
#include <map>
#include <set>

namespace cuatlas {

std::string usedBytesText(const Gauge& gauge)
{
    if (!gauge.used)
        return {};
    return bytesText(*gauge.used - gauge.reserved) + " used" +
           (gauge.reserved > 0 ? " + " + grouped(gauge.reserved) + " reserved" : "");
}

std::string coverageText(const Snapshot& snapshot)
{
    using Cause = Unread::Cause;
    const Coverage& coverage = snapshot.coverage;
    const auto countOf = [&](Cause cause) {
        return std::size_t(std::ranges::count(snapshot.unread, cause, &Unread::cause));
    };
    if (coverage.sources == 0) {
        const auto lost = std::size_t(std::ranges::count_if(snapshot.unread, &Unread::isLoss));
        return lost == 0 ? "" : counted(lost, "input") + " not mapped";
    }
    std::string text = grouped(coverage.mapped) + " of " + counted(coverage.sources, "CUDA source") + " mapped";
    if (countOf(Cause::GuessedFlags) > 0)
        return text + ", with guessed flags";
    if (coverage.mapped < coverage.sources || snapshot.isComplete())
        return text;
    const std::size_t unreadable = countOf(Cause::Unreadable);
    return text + (unreadable > 0 ? ", but " + counted(unreadable, "input") + " not" : ", but the build may have more");
}

std::vector<UnreadGroup> groupUnread(const std::vector<Unread>& unread)
{
    std::vector<UnreadGroup> groups;
    std::map<std::string_view, std::size_t> groupOfReason;
    std::set<std::pair<std::string_view, std::string_view>> seen;
    for (const Unread& one : unread) {
        const auto [entry, isNew] = groupOfReason.try_emplace(one.reason, groups.size());
        if (isNew)
            groups.push_back({.first = &one});
        UnreadGroup& group = groups[entry->second];
        if (group.first->output.empty() && !one.output.empty())
            group.first = &one;
        if (seen.emplace(one.reason, one.input).second)
            group.inputs.push_back(one.input);
    }
    std::stable_partition(groups.begin(), groups.end(), [](const UnreadGroup& group) { return group.first->isLoss(); });
    return groups;
}

} // namespace cuatlas

#include "ui/state/history.h"

#include "core/model/labels.h"
#include "core/present/change.h"
#include "core/present/survey.h"

#include <utility>

namespace cuatlas {

void History::record(SnapshotPtr snapshot)
{
    constexpr std::size_t mostKept = 200;
    for (const Module& module : snapshot->modules) {
        const Region* bank = module.userBank();
        if (bank == nullptr)
            continue;
        std::deque<Point>& points = m_points[moduleLabel(module)];
        points.push_back({m_records, std::int64_t(*bank->limit) - std::int64_t(bank->used)});
        if (points.size() > mostKept)
            points.pop_front();
    }
    // Those of a module that has long been gone.
    std::erase_if(m_points, [&](const auto& entry) { return m_records - entry.second.back().edit > int(mostKept); });
    ++m_records;
    m_beforeLast = std::exchange(m_last, std::move(snapshot));
}

std::deque<History::Point> History::pointsOf(const Module& module) const
{
    const auto found = m_points.find(moduleLabel(module));
    return found == m_points.end() ? std::deque<Point>() : found->second;
}

std::string History::changeOf(const Snapshot& snapshot, const Gauge& gauge) const
{
    // A snapshot of the first architecture alone is on screen before anything is recorded.
    const SnapshotPtr& before = &snapshot == m_last.get() ? m_beforeLast : m_last;
    if (!before)
        return {};
    const auto place = samePlace(snapshot, gauge.place, *before, snapshot.modules[gauge.place.module].arch);
    if (!place || place->kernel.has_value() != gauge.place.kernel.has_value())
        return {};
    const Region* then = regionOf(*before, {.place = *place, .role = gauge.role});
    const Region* now = regionOf(snapshot, gauge);
    return then != nullptr && now != nullptr ? describeChange(*then, *now) : std::string();
}

} // namespace cuatlas

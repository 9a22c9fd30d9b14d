#pragma once

#include "core/analysis/headroom.h"

#include <deque>
#include <map>

namespace cuatlas {

/// What the edits since a project was opened did to it.
class History {
public:
    struct Point {
        /// 0 is the project as it was opened.
        int edit = 0;
        /// Of the __constant__ bank; below 0 past the limit.
        std::int64_t headroom = 0;
    };

    void record(SnapshotPtr snapshot);

    /// By a map with the same sizes.
    void replaceLast(SnapshotPtr snapshot) { m_last = std::move(snapshot); }
    int edits() const { return std::max(m_records - 1, 0); }
    std::deque<Point> pointsOf(const Module& module) const;
    /// What the last edit did to the gauge's region: "+4,096 B: lut". Empty where it did nothing.
    std::string changeOf(const Snapshot& snapshot, const Gauge& gauge) const;

private:
    int m_records = 0;
    std::map<std::string, std::deque<Point>> m_points;
    SnapshotPtr m_last;
    SnapshotPtr m_beforeLast;
};

} // namespace cuatlas

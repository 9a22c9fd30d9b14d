#pragma once

#include "core/analysis/findings/findings.h"
#include "core/analysis/headroom.h"

#include <map>

namespace cuatlas {

/// A snapshot, with the answers about it that take too long to work out on the window's thread.
struct Survey {
    SnapshotPtr snapshot;
    /// False while other architectures are still compiling.
    bool whole = true;
    std::vector<Gauge> ranking;
    std::vector<Finding> findings;
    std::optional<Gauge> firstConcern;
    /// The first concern of each architecture, the unknown one included.
    std::map<std::optional<Arch>, Gauge> concerns;

    const Module& moduleAt(const Place& place) const { return snapshot->modules[place.module]; }
};

using SurveyPtr = std::shared_ptr<const Survey>;

SurveyPtr surveyOf(SnapshotPtr snapshot, bool whole = true);

/// Finds by name, in `to` and for `arch`, what `place` is in `from`. A kernel that is gone gives its module.
std::optional<Place> samePlace(const Snapshot& from, const Place& place, const Snapshot& to, std::optional<Arch> arch);

} // namespace cuatlas

#pragma once

#include "core/analysis/findings/findings.h"
#include "core/analysis/headroom.h"

#include <map>
#include <stop_token>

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

/// A line of the list of modules, and the lines below it.
struct ListedModule {
    std::size_t module = 0;
    std::vector<std::size_t> kernels;
    bool hasKernelOver = false;
};

/// The modules and kernels of one architecture, fullest first. `search` is looked for in their names and in those of
/// their variables.
std::vector<ListedModule> listModules(const Survey& survey, std::optional<Arch> arch, const std::string& search,
                                      const std::stop_token& stop = {});

/// A module, a kernel, or a variable of either.
struct Match {
    Place place;
    Role role = Role::User;
    /// Empty unless it is a variable.
    std::string symbol;
};

/// What is called exactly `search`, or else the first whose name holds it. The module of `near` comes first, and only
/// its architecture is looked through.
std::optional<Match> bestMatch(const Survey& survey, const Place& near, const std::string& search,
                               const std::stop_token& stop = {});

/// Whatever the case of its letters.
bool matchesSearch(std::string_view name, std::string_view search);

} // namespace cuatlas

#pragma once

#include "core/analysis/headroom.h"
#include "core/pipeline/analyze.h"

namespace cuatlas {

/// How the project fares with one toolkit on one architecture.
struct ComparisonRow {
    /// "CUDA 13.0"; "as built" for binaries and logs.
    std::string toolkit;
    std::string arch;
    /// False for the one row of a toolkit that mapped nothing.
    bool hasMap = true;
    /// Over where any limit is passed, and Unknown where some file has no map.
    Fit fit = Fit::Unknown;
    /// What is left in the fullest __constant__ bank, and in the fullest static shared memory. Negative past the limit.
    std::optional<std::int64_t> constantFree;
    std::optional<std::int64_t> sharedFree;
    /// What is past a limit or has no map; else where the fullest bank is.
    std::string remark;

    /// Under `comparisonHeadings`.
    std::vector<std::string> cells() const;
};

std::vector<std::string> comparisonHeadings();

/// A row for each architecture of the snapshot.
std::vector<ComparisonRow> rowsOf(const Snapshot& snapshot);

/// Maps the request once with each toolkit, and blocks until that is done or stopped.
std::vector<ComparisonRow> compareToolkits(Request request, std::vector<InstalledToolkit> toolkits,
                                           const std::stop_token& stop = {});

} // namespace cuatlas

#pragma once

#include "core/budget/budget.h"
#include "core/model/snapshot.h"

namespace cuatlas {

/// What one budget holds for.
struct Selection {
    std::vector<Place> modules;
    std::vector<Place> kernels;
    /// The patterns that match nothing.
    std::vector<BudgetMistake> mistakes;
    /// The architectures that the user's own choice left out.
    std::vector<BudgetMistake> passedOver;
};

/// `onlyArchs` are those that the user asked for, if any. A pattern may then match only what was left out.
Selection select(const Snapshot& snapshot, const Budget& budget, const std::vector<Arch>& onlyArchs);

} // namespace cuatlas

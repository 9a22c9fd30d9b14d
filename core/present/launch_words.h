#pragma once

#include "core/model/snapshot.h"
#include "core/present/columns.h"
#include "core/present/word_table.h"

namespace cuatlas {

/// "50%", "<=75%" for a best case, or "?".
std::string occupancyCell(const Module& module, const Function& kernel);
/// "+ 4,096 dynamic", "+ dynamic" where the size is not known, or nothing.
std::string dynamicCell(const Function& kernel);

/// Its launches, its occupancy, and how much dynamic shared memory it can have.
std::vector<Fact> launchFactsOf(const Module& module, const Function& kernel);

/// Every launch, with those that fail first, and for a run the kernels that had none. A table has some rows.
std::vector<WordTable> launchTablesOf(const Snapshot& snapshot, std::size_t mostRows);

} // namespace cuatlas

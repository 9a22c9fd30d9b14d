#pragma once

#include "core/analysis/headroom.h"
#include "core/report/text_table.h"

namespace cuatlas {

/// What a text report shows for a figure that is not known.
constexpr const char* unknownFigure = "?";

/// "1,024", ">=1,024" or "~1,024".
std::string sizeOf(const Region* region, const std::string& ifAbsent);

/// A row for each of the kernels, in order.
TextTable kernelTable(const Snapshot& snapshot, const std::vector<Place>& kernels);

} // namespace cuatlas

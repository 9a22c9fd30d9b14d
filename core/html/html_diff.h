#pragma once

#include "core/diff/diff.h"

#include <iosfwd>

namespace cuatlas {

/// Without its script, the page has the first 200 rows of each table, or with `all` every row.
void writeHtmlDiff(std::ostream& out, const Diff& diff, bool all);

} // namespace cuatlas

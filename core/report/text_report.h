#pragma once

#include "core/model/snapshot.h"

#include <iosfwd>

namespace cuatlas {

/// The verdict, then ranked tables. With `all`, they have a line for everything instead of only their top.
void writeTextReport(std::ostream& out, const Snapshot& snapshot, bool all);

/// What has no map, and why, with the tools' own words.
/// Unless `all`, equal causes stand once and the tools' output is cut short.
void writeUnread(std::ostream& out, const Snapshot& snapshot, bool all = false);

} // namespace cuatlas

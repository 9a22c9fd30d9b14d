#pragma once

#include "core/model/snapshot.h"

// What becomes of an open map when its inputs have been analysed again. `shown` is null while there is no map.

namespace cuatlas {

/// Whether `shown` should stay, marked as stale, since `next` has lost a part of it.
bool keepsShown(const Snapshot* shown, const Snapshot& next);

/// The files and folders whose change calls for another analysis.
std::vector<std::string> watchedAfter(const Snapshot* shown, const Snapshot& next);

} // namespace cuatlas

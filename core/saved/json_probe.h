#pragma once

#include "core/model/snapshot.h"

#include <nlohmann/json_fwd.hpp>

namespace cuatlas {

/// The "probe" member of a JSON report, for a snapshot that has one.
nlohmann::ordered_json probeJson(const Snapshot& snapshot);

} // namespace cuatlas

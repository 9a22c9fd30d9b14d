#pragma once

#include "core/model/snapshot.h"

namespace cuatlas {

/// The probe's part of a text report; empty where the snapshot has no probe. `all` lists every module.
std::string probeText(const Snapshot& snapshot, bool all);

/// The findings that only a probe gives, for where no report lists them.
std::string probeFindingsText(const Snapshot& snapshot, bool all);

} // namespace cuatlas

#pragma once

#include "core/model/snapshot.h"

namespace cuatlas {

/// The map of what the recorder left in `folder`. `run` has the command and how it ended. Throws InputError with the
/// one reason why there is no map.
Snapshot mapRecording(const std::string& folder, Run run);

} // namespace cuatlas

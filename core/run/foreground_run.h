#pragma once

#include "core/model/snapshot.h"

#include <functional>

namespace cuatlas {

/// Runs the user's program on our terminal, gives its map to `write`, and returns its exit status. Nothing that goes
/// wrong with the map changes that status: it becomes one line on standard error, after `speaker`, and
/// `write` gets a snapshot with no modules.
int runInForeground(const std::vector<std::string>& command, const std::string& speaker,
                    const std::function<void(SnapshotPtr)>& write);

} // namespace cuatlas

#pragma once

#include "core/job/request.h"

#include <stop_token>

namespace cuatlas {

/// Maps the inputs, and blocks until that is done. What cannot be mapped is listed in `Snapshot::unread`.
/// Returns null only when `stop` was requested, and then leaves no process running.
SnapshotPtr analyze(const Request& request, const Observer& observer = {}, const std::stop_token& stop = {});

/// Whether analysing `path` runs commands that it or its project holds: build files or a compile_commands.json.
bool runsBuildScripts(const std::string& path);

/// Whether this kernel can keep a build in our copy from writing elsewhere.
bool canFenceWrites();

/// A CUDA Toolkit on this machine.
struct InstalledToolkit {
    std::string folder;
    /// "13.0"
    std::string release;
};

/// The default one first. Runs each nvcc once, so keep it off the window's thread.
std::vector<InstalledToolkit> installedToolkits();

} // namespace cuatlas

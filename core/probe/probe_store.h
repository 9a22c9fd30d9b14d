#pragma once

#include "core/model/probe.h"

namespace cuatlas {

/// Whether `path` is a file that says it is a probe file.
bool isProbeFile(const std::string& path);

/// The probe is marked as stored. Throws ProbeError, whose message does not name the file.
ProbePtr readProbeFile(const std::string& path);

/// Leaves an earlier file whole if it fails. Throws SaveError.
void saveProbeFile(const std::string& path, const Probe& probe);

} // namespace cuatlas

#pragma once

#include "core/model/probe.h"

namespace cuatlas {

/// The probe file: JSON, described in docs/probe.md.
std::string probeFileText(const Probe& probe);

/// Whether a file that starts with these bytes says that it is a probe file.
bool looksLikeProbeFile(std::string_view start);

/// Throws ProbeError, with the cause but not the file's name. The cache is inferred anew from the stored curves.
Probe parseProbeFile(std::string_view text);

} // namespace cuatlas

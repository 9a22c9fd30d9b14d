#pragma once

#include "app/cli/command_line.h"
#include "core/model/probe.h"

namespace cuatlas {

/// The probe file that --probe names or that stands among the paths, which it is then taken out of. Null where there
/// is none. Throws CommandError.
ProbePtr takeStoredProbe(const CommandLine& line, Request& request);

} // namespace cuatlas

#pragma once

#include "core/model/module.h"

namespace cuatlas {

/// The modules of the binaries that cuatlas-probe is given, with their cubins. Throws ProbeError.
std::vector<Module> modulesInBinaries(const std::vector<std::string>& paths);

} // namespace cuatlas

#pragma once

#include "core/model/run.h"
#include "core/run/process_record.h"

namespace cuatlas {

/// Of each process on each GPU that it used.
std::vector<ProcessMemory> memoryOf(const std::vector<ProcessRecord>& processes, const RunModules& modules);

} // namespace cuatlas

#pragma once

#include "core/model/snapshot.h"
#include "core/saved/json_writer.h"

namespace cuatlas {

// A kernel's launches and occupancy, and the report's "run".

void writeLaunches(JsonWriter& json, const Module& module, const Function& kernel);

void writeRun(JsonWriter& json, const Run& run);

} // namespace cuatlas

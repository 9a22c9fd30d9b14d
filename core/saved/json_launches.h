#pragma once

#include "core/saved/json_fields.h"
#include "core/saved/json_writer.h"

namespace cuatlas {

// A kernel's launches and occupancy, and the report's "run", written and read.

void writeLaunches(JsonWriter& json, const Module& module, const Function& kernel);
void readLaunches(const Fields& fields, Function& kernel);

void writeRun(JsonWriter& json, const Run& run);
Run runFrom(const Fields& fields);

} // namespace cuatlas

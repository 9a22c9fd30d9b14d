#pragma once

#include "core/model/snapshot.h"
#include "core/saved/json_writer.h"

namespace cuatlas {

// The items of the report's "failures" and "fatbins", and the "device_code" that follows from them.

void writeFailure(JsonWriter& json, const Failure& failure);

void writeFatbins(JsonWriter& json, const Fatbins& fatbins);

void writeDeviceCode(JsonWriter& json, const Snapshot& snapshot);

} // namespace cuatlas

#pragma once

#include "core/model/snapshot.h"
#include "core/saved/json_writer.h"

namespace cuatlas {

// The members of an allocation and of a kernel that tell what is inside them.

void writeDetails(JsonWriter& json, const Provenance& provenance);
void writeDetails(JsonWriter& json, const FunctionSource& source);

} // namespace cuatlas

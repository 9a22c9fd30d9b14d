#pragma once

#include "core/saved/json_fields.h"
#include "core/saved/json_writer.h"

namespace cuatlas {

// The members of an allocation and of a kernel that tell what is inside them, written and read.

void writeDetails(JsonWriter& json, const Provenance& provenance);
void writeDetails(JsonWriter& json, const FunctionSource& source);

/// `size` is the allocation's.
void readDetails(const Fields& fields, Bytes size, Provenance& provenance);
void readDetails(const Fields& fields, FunctionSource& source);

} // namespace cuatlas

#pragma once

#include "core/present/columns.h"
#include "core/treemap/tree.h"

#include <functional>

namespace cuatlas {

// What is inside a variable, in words.

/// "float[128]", "3 bits at bit 5".
std::string fieldTypeText(const Field& field);

/// "Fields", "Fields of each of 1,000 elements", "Captures" or "Members, which share their bytes".
std::string fieldsHeading(const Node& node);
/// Each field's offset, and its name, type and size. Empty where the node has none.
std::vector<Fact> fieldRowsOf(const Node& node);

/// Visits the fields in order, each before those inside it. `path` is ".a[].b", and `offset` is in the first element of
/// each array, from the start of the variable.
using FieldVisitor = std::function<void(const Field& field, const std::string& path, Bytes offset)>;
void forEachField(const Shape& shape, const FieldVisitor& visit);

/// Why a module's structs show no fields, and how to get them. Empty where they do.
std::string whyNoFields(const Module& module);

} // namespace cuatlas

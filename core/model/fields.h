#pragma once

#include "core/base/bytes.h"

#include <memory>
#include <string>
#include <vector>

namespace cuatlas {

struct Record;
/// Each type stands once, and all that have it point to it.
using RecordPtr = std::shared_ptr<const Record>;

/// What a type holds, as the compiler's debug records tell it.
struct Shape {
    /// Of an array, the elements over all its dimensions; else 0.
    Bytes count = 0;
    /// The struct, class, union or lambda that it, or each element, is. Null for any other type.
    RecordPtr record;

    Bytes elementSize(Bytes size) const { return count > 0 ? size / count : size; }
    bool isVectorSized(Bytes size) const { return elementSize(size) <= 16; }
    bool operator==(const Shape&) const = default;
};

struct BitField {
    std::string name;
    std::string type;
    /// From the start of the bytes that it shares.
    int offset = 0;
    int bits = 0;
};

struct Field {
    bool isPadding = false;
    /// A base class has that of its type, and an anonymous union none.
    std::string name;
    std::string type;
    /// From the start of its parent.
    Bytes offset = 0;
    Bytes size = 0;
    Shape shape;
    /// Bit-fields that share bytes are one field, which lists them.
    std::vector<BitField> bitFields;
    /// 0 where it cannot be declared elsewhere in its struct, as a base class cannot.
    Bytes alignment = 0;
};

struct Record {
    enum class Kind : std::uint8_t { Struct, Union, Lambda };

    Kind kind = Kind::Struct;
    /// In order of offset. Except in a union they cover it exactly. A lambda's are its captures.
    std::vector<Field> fields;
    std::string file;
    int line = 0;
};

/// Fields within fields are followed so deep, and no further.
constexpr int deepestFields = 48;

/// "padding", "anonymous union", or its name.
std::string fieldLabel(const Field& field);

struct FieldPath {
    /// ".right.c", or "[].pos" in an array.
    std::string path;
    const Field* field = nullptr;
    /// Over all the elements of the arrays that it is in.
    Bytes total = 0;
};

/// The array in a struct that holds that offset. `field` is null where it lies in none, or the whole is an array.
FieldPath arrayAt(const Shape& shape, Bytes offset);

/// What fills most of something: its largest field, or that one's largest while that holds most of it.
/// `field` is null where it has none.
FieldPath mainFieldOf(const Shape& shape);

} // namespace cuatlas

#pragma once

#include "core/model/fields.h"

namespace cuatlas {

/// A member as a debug record has it.
struct Member {
    Field field;
    /// Of a bit-field: how many, and the first from the start of the struct.
    int bits = 0;
    Bytes firstBit = 0;
};

/// The fields of a record of `size` bytes, with its padding. Empty where no member has a size.
/// `alignment` is that of the members' types, and becomes what their offsets show it to be.
std::vector<Field> layOutMembers(std::vector<Member> members, bool isUnion, Bytes size, Bytes& alignment);

} // namespace cuatlas

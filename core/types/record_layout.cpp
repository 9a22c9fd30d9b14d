#include "core/types/record_layout.h"

#include "core/model/region.h"

#include <algorithm>

namespace cuatlas {
namespace {

Field paddingField(Bytes from, Bytes to)
{
    return {.isPadding = true, .offset = from, .size = to - from};
}

/// Bit-fields that share bytes become one field of those bytes.
std::vector<Field> withBitsJoined(std::vector<Member> members, bool isUnion)
{
    std::vector<Field> fields;
    for (Member& member : members) {
        if (member.bits == 0) {
            fields.push_back(std::move(member.field));
            continue;
        }
        const Bytes first = member.firstBit / 8;
        if (isUnion || fields.empty() || fields.back().bitFields.empty() || first < fields.back().offset ||
            first >= fields.back().offset + fields.back().size)
            fields.push_back({.type = "bit-fields", .offset = first});
        Field& bytes = fields.back();
        bytes.name += (bytes.name.empty() ? "" : ", ") + member.field.name;
        bytes.size = (member.firstBit + Bytes(member.bits) + 7) / 8 - bytes.offset;
        bytes.bitFields.push_back(
            {member.field.name, member.field.type, int(member.firstBit - 8 * bytes.offset), member.bits});
    }
    return fields;
}

/// A base class can lend the padding at its end to the fields that follow.
void shorten(Field& field, Bytes size)
{
    field.size = size;
    if (!field.shape.record || field.shape.count > 0 || field.shape.record->kind == Record::Kind::Union) {
        field.shape = {};
        return;
    }
    Record record = *field.shape.record;
    std::erase_if(record.fields, [&](const Field& inner) { return inner.offset >= size; });
    if (Field& last = record.fields.back(); last.offset + last.size > size)
        shorten(last, size - last.offset);
    field.shape.record = std::make_shared<const Record>(std::move(record));
}

/// The records do not tell of alignas, but a gap does.
Bytes alignmentBehind(Bytes end, Bytes next, Bytes alignment)
{
    while (alignUp(end, alignment) < next)
        alignment *= 2;
    return alignUp(end, alignment) == next ? alignment : 0;
}

} // namespace

std::vector<Field> layOutMembers(std::vector<Member> members, bool isUnion, Bytes size, Bytes& alignment)
{
    std::vector<Field> declared = withBitsJoined(std::move(members), isUnion);
    std::erase_if(declared, [&](const Field& field) { return field.size == 0 || field.offset >= size; });
    // Of two at one offset, the smaller is an empty class.
    std::ranges::stable_sort(declared, {},
                             [&](const Field& field) { return std::pair(field.offset, isUnion ? 0 : field.size); });
    std::vector<Field> fields;
    Bytes end = 0;
    for (std::size_t index = 0; index < declared.size(); ++index) {
        Field& field = declared[index];
        const Bytes room = (isUnion || index + 1 == declared.size() ? size : declared[index + 1].offset) - field.offset;
        if (room == 0)
            continue;
        if (field.size > room)
            shorten(field, room);
        if (field.alignment != 0 && !isUnion)
            field.alignment = alignmentBehind(end, field.offset, field.alignment);
        alignment = std::max(alignment, field.alignment);
        if (field.offset > end)
            fields.push_back(paddingField(end, field.offset));
        end = std::max(end, field.offset + field.size);
        fields.push_back(std::move(field));
    }
    if (!fields.empty() && end < size)
        fields.push_back(paddingField(end, size));
    // A packed struct has less than its members.
    while (alignment > 1 && size % alignment != 0)
        alignment /= 2;
    if (!fields.empty())
        alignment = std::max(alignment, alignmentBehind(end, size, alignment));
    return fields;
}

} // namespace cuatlas

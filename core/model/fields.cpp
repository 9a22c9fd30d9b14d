#include "core/model/fields.h"

#include <algorithm>

namespace cuatlas {

std::string fieldLabel(const Field& field)
{
    if (field.isPadding)
        return "padding";
    if (!field.name.empty())
        return field.name;
    if (!field.shape.record)
        return "unnamed";
    return field.shape.record->kind == Record::Kind::Union ? "anonymous union" : "anonymous struct";
}

FieldPath arrayAt(const Shape& shape, Bytes offset)
{
    if (!shape.record || shape.count > 0 || shape.record->kind == Record::Kind::Union)
        return {};
    for (const Field& field : shape.record->fields) {
        if (offset < field.offset || offset >= field.offset + field.size)
            continue;
        FieldPath array =
            field.shape.count > 0 ? FieldPath{"", &field, field.size} : arrayAt(field.shape, offset - field.offset);
        if (array.field != nullptr && !field.name.empty())
            array.path.insert(0, "." + field.name);
        return array;
    }
    return {};
}

FieldPath mainFieldOf(const Shape& shape)
{
    FieldPath main;
    Bytes copies = 1;
    for (const Shape* outer = &shape; outer->record && !outer->record->fields.empty(); outer = &main.field->shape) {
        const Field& largest = *std::ranges::max_element(
            outer->record->fields, {}, [](const Field& field) { return field.isPadding ? 0 : field.size; });
        copies *= std::max<Bytes>(outer->count, 1);
        if (largest.isPadding || (main.field != nullptr && (outer->count > 0 || 2 * largest.size <= main.total)))
            break;
        main = {main.path + (outer->count > 0 ? "[]" : "") + (largest.name.empty() ? "" : "." + largest.name), &largest,
                copies * largest.size};
    }
    return main;
}

} // namespace cuatlas

#include "core/model/fields.h"

#include <algorithm>

namespace cuatlas {

std::string fieldLabel(const Field& field)
{
    if (field.isPadding)
        return "padding";
    if (!field.name.empty())
        return field.name;
    return field.shape.record && field.shape.record->kind == Record::Kind::Union ? "anonymous union"
                                                                                 : "anonymous struct";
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

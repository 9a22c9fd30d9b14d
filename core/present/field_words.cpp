#include "core/present/field_words.h"

#include "core/base/text.h"

#include <fmt/core.h>

namespace cuatlas {
namespace {

void visitFields(const Shape& shape, const std::string& path, Bytes start, const FieldVisitor& visit)
{
    if (!shape.record)
        return;
    for (const Field& field : shape.record->fields) {
        const std::string own = path + (shape.count > 0 ? "[]." : ".") + fieldLabel(field);
        visit(field, own, start + field.offset);
        visitFields(field.shape, own, start + field.offset, visit);
    }
}

} // namespace

std::string fieldTypeText(const Field& field)
{
    std::vector<std::string> parts;
    parts.reserve(field.bitFields.size());
    for (const BitField& bits : field.bitFields)
        parts.push_back(fmt::format("{} at bit {}", counted(Bytes(bits.bits), "bit"), bits.offset));
    return parts.empty() ? field.type : listed(parts);
}

std::string fieldsHeading(const Node& node)
{
    const Shape shape = node.shape();
    const Record::Kind kind = shape.record->kind;
    const std::string what = kind == Record::Kind::Lambda  ? "Captures"
                             : kind == Record::Kind::Union ? "Overlapping members"
                                                           : "Fields";
    return shape.count > 0 ? what + " of each of " + counted(shape.count, "element") : what;
}

std::vector<Fact> fieldRowsOf(const Node& node)
{
    constexpr std::size_t mostRows = 200;
    const RecordPtr record = node.shape().record;
    std::vector<Fact> rows;
    for (std::size_t index = 0; record && index < std::min(record->fields.size(), mostRows); ++index) {
        const Field& field = record->fields[index];
        rows.push_back(
            {"at " + grouped(field.offset), fmt::format("{}{}{}, {} B", fieldLabel(field), field.isPadding ? "" : ": ",
                                                        fieldTypeText(field), grouped(field.size))});
    }
    if (record && record->fields.size() > mostRows)
        rows.push_back({"and", grouped(record->fields.size() - mostRows) + " more"});
    return rows;
}

void forEachField(const Shape& shape, const FieldVisitor& visit)
{
    visitFields(shape, "", 0, visit);
}

std::string whyNoFields(const Module& module)
{
    if (module.hasTypes || !module.compiler.empty() || !module.linkedFrom.empty())
        return {};
    return "not known; open its source, or build it with -G";
}

} // namespace cuatlas

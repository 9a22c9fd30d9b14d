#include "core/saved/json_details.h"

#include "core/saved/json_names.h"

namespace cuatlas {
namespace {

void writePlace(JsonWriter& json, const std::string& file, int line)
{
    json.ifSet("file", file);
    json.ifSet("line", line);
}

void writeList(JsonWriter& json, std::string_view key, const auto& items, auto writeMembers)
{
    if (!items.empty())
        json.key(key).array(items, [&](const auto& item) { json.object([&] { writeMembers(item); }); });
}

void writeShape(JsonWriter& json, const Shape& shape)
{
    json.ifSet("count", shape.count);
    if (!shape.record)
        return;
    json.key("record").object([&] {
        json.member("kind", shape.record->kind);
        writePlace(json, shape.record->file, shape.record->line);
    });
    writeList(json, "fields", shape.record->fields, [&](const Field& field) {
        json.member("kind", field.isPadding ? "padding" : "field");
        json.member("name", field.isPadding ? "padding" : field.name);
        json.textOrNull("type", field.type);
        json.member("offset", field.offset);
        json.member("size", field.size);
        json.ifSet("alignment", field.alignment);
        writeShape(json, field.shape);
        writeList(json, "fields", field.bitFields, [&](const BitField& bits) {
            json.member("kind", "field");
            json.member("name", bits.name);
            json.member("type", bits.type);
            json.member("bit_offset", bits.offset);
            json.member("bits", bits.bits);
        });
    });
}

void writeDeclaration(JsonWriter& json, const Declaration& declared)
{
    json.member("name", declared.name);
    json.ifSet("type", declared.type);
    json.ifSet("size", declared.size);
    writePlace(json, declared.file, declared.line);
}

} // namespace

void writeDetails(JsonWriter& json, const Provenance& provenance)
{
    json.ifSet("declared_name", provenance.declaredName);
    json.ifSet("in_library", provenance.inLibrary);
    json.ifSet("must_stay_constant", provenance.mustStayConstant);
    json.ifSet("passed_on", provenance.isPassedOn);
    writeList(json, "reads", provenance.reads, [&](const ConstantRead& read) {
        json.member("kernel", read.kernel);
        json.member("index", read.index);
        json.member("in_loop", read.inLoop);
        writePlace(json, read.file, read.line);
        json.ifSet("offset", read.offset);
    });
    writeList(json, "host_writes", provenance.hostWrites, [&](const HostWrite& write) {
        writePlace(json, write.file, write.line);
        json.ifSet("past_end", write.pastEnd);
    });
    writeShape(json, provenance.shape);
}

void writeDetails(JsonWriter& json, const FunctionSource& source)
{
    json.ifSet("deepest_calls", source.deepestCalls);
    writeList(json, "locals", source.locals, [&](const Declaration& local) { writeDeclaration(json, local); });
    json.ifSet("constants_read", source.constantsRead);
    json.ifSet("in_library", source.inLibrary);
    for (const auto& [key, member] : usersDeclarations)
        if (const std::optional<Declaration>& declared = source.*member)
            json.key(key).object([&] { writeDeclaration(json, *declared); });
}

} // namespace cuatlas

#include "core/reopen/read_parts.h"
#include "core/saved/json_names.h"

namespace cuatlas {
namespace {

Shape shapeFrom(const Fields& holder, Bytes size);

Field fieldFrom(const Fields& fields)
{
    Field field{.isPadding = fields.need<std::string>("kind") == "padding",
                .type = fields.get<std::string>("type"),
                .offset = fields.need<Bytes>("offset"),
                .size = fields.need<Bytes>("size"),
                .alignment = fields.get<std::uint32_t>("alignment")};
    field.name = field.isPadding ? "" : fields.get<std::string>("name");
    field.shape = shapeFrom(fields, field.size);
    if (!field.shape.record)
        for (const JsonValue json : fields.items("fields")) {
            const Fields bits(json);
            field.bitFields.push_back({bits.get<std::string>("name"), bits.get<std::string>("type"),
                                       bits.need<int>("bit_offset"), bits.need<int>("bits")});
        }
    return field;
}

Shape shapeFrom(const Fields& holder, Bytes size)
{
    Shape shape{holder.get<Bytes>("count")};
    const std::optional<JsonValue> about = holder.find("record");
    if (!about)
        return shape;
    Record record{.kind = Fields(*about).need<Record::Kind>("kind"),
                  .file = Fields(*about).get<std::string>("file"),
                  .line = Fields(*about).get<int>("line")};
    Bytes end = 0;
    bool isSound = true;
    for (const JsonValue json : holder.items("fields")) {
        const Field& field = record.fields.emplace_back(fieldFrom(Fields(json)));
        isSound &= field.size > 0 && (field.offset == end || (record.kind == Record::Kind::Union && field.offset == 0));
        end = std::max(end, field.offset + field.size);
    }
    if (!isSound || end == 0 || end != shape.elementSize(size) || size % end != 0)
        throw InputError("a type's fields do not cover it exactly");
    shape.record = std::make_shared<const Record>(std::move(record));
    return shape;
}

Declaration declarationFrom(JsonValue json)
{
    const Fields fields(json);
    return {fields.need<std::string>("name"), fields.get<std::string>("type"), fields.get<Bytes>("size"),
            fields.get<std::string>("file"), fields.get<int>("line")};
}

} // namespace

void readDetails(const Fields& fields, Bytes size, Provenance& provenance)
{
    provenance.declaredName = fields.get<std::string>("declared_name");
    provenance.inLibrary = fields.get<bool>("in_library");
    provenance.mustStayConstant = fields.get<bool>("must_stay_constant");
    provenance.isPassedOn = fields.get<bool>("passed_on");
    for (const JsonValue json : fields.items("reads")) {
        const Fields read(json);
        provenance.reads.push_back({read.need<std::string>("kernel"), read.need<ReadIndex>("index"),
                                    read.get<bool>("in_loop"), read.get<std::string>("file"), read.get<int>("line"),
                                    read.get<Bytes>("offset")});
    }
    for (const JsonValue json : fields.items("host_writes")) {
        const Fields write(json);
        provenance.hostWrites.push_back(
            {write.get<std::string>("file"), write.get<int>("line"), write.get<Bytes>("past_end")});
    }
    provenance.shape = shapeFrom(fields, size);
}

void readDetails(const Fields& fields, FunctionSource& source)
{
    source.deepestCalls = fields.list<std::string>("deepest_calls");
    std::ranges::transform(fields.items("locals"), std::back_inserter(source.locals), declarationFrom);
    source.constantsRead = fields.get<Bytes>("constants_read");
    source.inLibrary = fields.get<bool>("in_library");
    for (const auto& [key, member] : usersDeclarations)
        if (const std::optional<JsonValue> json = fields.find(key))
            source.*member = declarationFrom(*json);
}

} // namespace cuatlas

#include "core/types/dwarf_types.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/model/symbols.h"
#include "core/types/record_layout.h"

#include <filesystem>
#include <regex>

#include <dwarf.h>

namespace cuatlas {
namespace {

/// A struct with more fields than this, to any depth, shows only its own.
constexpr std::size_t mostNestedFields = 20'000;

std::optional<Bytes> numberOf(Dwarf_Die& die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    const bool found = dwarf_formudata(dwarf_attr_integrate(&die, name, &attribute), &number) == 0;
    return found && number <= largestSize ? std::optional(number) : std::nullopt;
}

/// DWARF 2 gives it as an expression that adds to the struct's address.
std::optional<Bytes> offsetOf(Dwarf_Die& member)
{
    Dwarf_Attribute attribute;
    Dwarf_Op* steps = nullptr;
    std::size_t count = 0;
    if (dwarf_attr(&member, DW_AT_data_member_location, &attribute) == nullptr)
        return dwarf_hasattr(&member, DW_AT_declaration) != 0 ? std::nullopt : std::optional<Bytes>(0);
    const bool isSum =
        dwarf_getlocation(&attribute, &steps, &count) == 0 && count == 1 && steps->atom == DW_OP_plus_uconst;
    return isSum && steps->number <= largestSize ? std::optional<Bytes>(steps->number) : std::nullopt;
}

/// nvcc names a base class's member "__b_4Base", or each of its fields "__b_4Base_x" where its padding is reused.
void nameBase(Member& member, bool isBase)
{
    std::string& name = member.field.name;
    if (!isBase && !name.starts_with("__b_") && !name.starts_with("__v_"))
        return;
    member.field.alignment = 0;
    const std::string mangled = isBase ? "" : name.substr(4);
    for (std::size_t end = mangled.find('_'); end != std::string::npos; end = mangled.find('_', end + 1)) {
        const std::string base = demangled("_ZTS" + mangled.substr(0, end));
        if (!base.starts_with("_Z") && demangled("_ZTS" + mangled).starts_with("_Z")) {
            name = std::string(after(base, " for ")) + "::" + mangled.substr(end + 1);
            return;
        }
    }
    name = member.field.type;
}

/// The alignment of CUDA's vector types, which their records do not give.
Bytes vectorAlignment(const std::string& name, const std::vector<Member>& members, Bytes size)
{
    const bool isVector = (members.size() == 2 || members.size() == 4) && members[0].field.name == "x" &&
                          name.ends_with(std::to_string(members.size()));
    return isVector ? std::min<Bytes>(size, 16) : 1;
}

} // namespace

std::string textOf(Dwarf_Die& die, unsigned attribute)
{
    Dwarf_Attribute found;
    const char* text = dwarf_formstring(dwarf_attr_integrate(&die, attribute, &found));
    return text != nullptr ? text : "";
}

Declaration DwarfTypes::placeOf(Dwarf_Die& die) const
{
    Declaration place{.name = textOf(die, DW_AT_name),
                      .line = plausibleCount(numberOf(die, DW_AT_decl_line).value_or(0)).value_or(0)};
    const auto listed = m_files.find(int(numberOf(die, DW_AT_decl_file).value_or(0)));
    const char* file = listed != m_files.end() ? listed->second.c_str()
                       : m_files.empty()       ? dwarf_decl_file(&die)
                                               : nullptr;
    if (Dwarf_Die unit; file != nullptr && dwarf_diecu(&die, &unit, nullptr, nullptr) != nullptr)
        place.file = (std::filesystem::path(textOf(unit, DW_AT_comp_dir)) / file).lexically_normal();
    return place;
}

DebugVariable DwarfTypes::variableOf(Dwarf_Die& die)
{
    const Type& type = typeOf(die, 0);
    DebugVariable variable{placeOf(die), type.shape};
    variable.declared.type = type.name + type.dimensions;
    variable.declared.size = type.size;
    return variable;
}

DebugVariable DwarfTypes::valueOf(Dwarf_Die& type)
{
    const Type& known = typeAt(type, 0);
    return {{.type = known.name, .size = known.size}, known.shape};
}

const DwarfTypes::Type& DwarfTypes::typeOf(Dwarf_Die& die, int depth)
{
    static const Type none{.name = "void"};
    Dwarf_Attribute attribute;
    Dwarf_Die type;
    // Damaged records can refer to each other without end.
    if (depth > 8 * deepestFields ||
        dwarf_formref_die(dwarf_attr_integrate(&die, DW_AT_type, &attribute), &type) == nullptr)
        return none;
    return typeAt(type, depth);
}

const DwarfTypes::Type& DwarfTypes::typeAt(Dwarf_Die& type, int depth)
{
    const auto [entry, isNew] = m_types.try_emplace(dwarf_dieoffset(&type));
    Type& known = entry->second;
    if (isNew) {
        // A struct that points to itself finds its name here.
        known.name = demangled(textOf(type, DW_AT_name));
        known = read(type, depth + 1);
    }
    return known;
}

DwarfTypes::Type DwarfTypes::read(Dwarf_Die& type, int depth)
{
    const int tag = dwarf_tag(&type);
    if (tag == DW_TAG_array_type)
        return readArray(type, depth);
    if (tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type)
        return readRecord(type, depth);
    if (tag == DW_TAG_pointer_type || tag == DW_TAG_reference_type || tag == DW_TAG_rvalue_reference_type) {
        // Only its name is needed, and reading it could come back to a struct that is half read.
        Dwarf_Attribute attribute;
        Dwarf_Die to = type;
        std::string before;
        std::string stars = tag == DW_TAG_pointer_type ? "*" : "&";
        for (int step = 0; step < deepestFields && textOf(to, DW_AT_name).empty() &&
                           dwarf_formref_die(dwarf_attr(&to, DW_AT_type, &attribute), &to) != nullptr;
             ++step) {
            before = dwarf_tag(&to) == DW_TAG_const_type ? "const " : before;
            stars += dwarf_tag(&to) == DW_TAG_pointer_type ? "*" : "";
        }
        const std::string name = demangled(textOf(to, DW_AT_name));
        return {.name = before + (name.empty() ? "void" : name) + stars, .size = 8, .alignment = 8};
    }
    const std::string name = demangled(textOf(type, DW_AT_name));
    if (const std::optional<Bytes> size = numberOf(type, DW_AT_byte_size))
        return {.name = name, .size = *size, .alignment = std::max<Bytes>(*size, 1)};

    Type inner = typeOf(type, depth);
    if (tag == DW_TAG_typedef) {
        inner.name = name;
        inner.dimensions.clear();
    } else if ((tag == DW_TAG_const_type || tag == DW_TAG_volatile_type) && !inner.name.ends_with('*')) {
        inner.name.insert(0, tag == DW_TAG_const_type ? "const " : "volatile ");
    }
    return inner;
}

DwarfTypes::Type DwarfTypes::readArray(Dwarf_Die& type, int depth)
{
    Type array = typeOf(type, depth);
    std::string dimensions;
    array.shape.count = std::max<Bytes>(array.shape.count, 1);
    Dwarf_Die range;
    for (int end = dwarf_child(&type, &range); end == 0; end = dwarf_siblingof(&range, &range)) {
        const std::optional<Bytes> last = numberOf(range, DW_AT_upper_bound);
        Bytes count = last ? *last + 1 : numberOf(range, DW_AT_count).value_or(0);
        dimensions += "[" + (count != 0 ? std::to_string(count) : "") + "]";
        count = count != 0 && std::max(array.size, array.shape.count) <= largestSize / count ? count : 0;
        array.size *= count;
        array.shape.count *= count;
    }
    array.dimensions.insert(0, dimensions);
    if (array.size == 0)
        array.shape = {};
    return array;
}

DwarfTypes::Type DwarfTypes::readRecord(Dwarf_Die& type, int depth)
{
    Declaration declared = placeOf(type);
    Type result{.name =
                    demangled(declared.name.starts_with("__SO__") ? "_ZTS" + declared.name.substr(6) : declared.name),
                .size = numberOf(type, DW_AT_byte_size).value_or(0)};
    result.name = replaced(std::move(result.name), "typeinfo name for ", "");
    // The line is one of the preprocessed text.
    static const std::regex lambdaInName(R"((struct|class) lambda \[\][^,]{0,200} at line \d+, col\. \d+)");
    if (contains(result.name, " lambda ["))
        result.name = std::regex_replace(result.name, lambdaInName, "lambda");
    Record record{.file = declared.file, .line = declared.line};
    if (dwarf_tag(&type) == DW_TAG_union_type)
        record.kind = Record::Kind::Union;
    else if (result.name.ends_with('}') && result.name.substr(result.name.rfind('{') + 1).starts_with("lambda"))
        record.kind = Record::Kind::Lambda;
    if (record.kind == Record::Kind::Lambda)
        result.name =
            "lambda at " + std::filesystem::path(record.file).filename().string() + ":" + std::to_string(record.line);
    else if (result.name.empty() || (result.name.starts_with("__C") && parseNumber(result.name.substr(3))))
        result.name = record.kind == Record::Kind::Union ? "union" : "struct";

    std::vector<Member> members;
    Dwarf_Die die;
    for (int end = dwarf_child(&type, &die); end == 0; end = dwarf_siblingof(&die, &die)) {
        const bool isBase = dwarf_tag(&die) == DW_TAG_inheritance;
        const std::optional<Bytes> offset = isBase || dwarf_tag(&die) == DW_TAG_member ? offsetOf(die) : std::nullopt;
        if (!offset)
            continue;
        const Type& its = typeOf(die, depth);
        Member member{{.name = textOf(die, DW_AT_name),
                       .type = its.name + its.dimensions,
                       .offset = *offset,
                       .size = its.size,
                       .shape = its.shape,
                       .alignment = its.alignment}};
        if (its.depth >= deepestFields || result.weight + its.weight > mostNestedFields)
            member.field.shape.record = nullptr;
        result.weight += 1 + (member.field.shape.record ? its.weight : 0);
        result.depth = std::max(result.depth, 1 + (member.field.shape.record ? its.depth : 0));
        result.alignment = std::max(result.alignment, its.alignment);
        if (const std::optional<Bytes> bits = numberOf(die, DW_AT_bit_size)) {
            // DWARF 2 counts from the most significant bit of the field's type, and can start before that.
            Dwarf_Attribute attribute;
            Dwarf_Sword fromTop = 0;
            dwarf_formsdata(dwarf_attr(&die, DW_AT_bit_offset, &attribute), &fromTop);
            const Bytes unit = numberOf(die, DW_AT_byte_size).value_or(its.size);
            member.bits = int(std::min<Bytes>(*bits, 128));
            member.firstBit = numberOf(die, DW_AT_data_bit_offset)
                                  .value_or(8 * (*offset + unit) - Bytes(std::int8_t(fromTop)) - *bits);
        }
        nameBase(member, isBase);
        const bool isUnnamed = member.field.name.empty();
        if (isUnnamed && record.kind == Record::Kind::Lambda && its.name != "void*")
            member.field.name = its.shape.record ? "*this" : "this";
        const bool isGap = isUnnamed && record.kind != Record::Kind::Lambda && !its.shape.record;
        if (!isGap && !member.field.name.starts_with("__nv_no_debug") && !member.field.name.starts_with("__dummy"))
            members.push_back(std::move(member));
    }
    result.alignment = std::max(result.alignment, vectorAlignment(result.name, members, result.size));
    record.fields =
        layOutMembers(std::move(members), record.kind == Record::Kind::Union, result.size, result.alignment);
    declared.size = result.size;
    declared.type = result.name;
    m_found.structs.try_emplace(result.name.substr(result.name.substr(0, result.name.find('<')).rfind(':') + 1),
                                std::move(declared));
    if (!record.fields.empty())
        result.shape.record = std::make_shared<const Record>(std::move(record));
    return result;
}

} // namespace cuatlas

#include "core/layout/edit.h"
#include "core/base/text.h"
#include "core/model/symbols.h"

#include <fmt/core.h>

#include <algorithm>

namespace cuatlas {

std::string Edit::text() const
{
    const char* const instances = contains(variable, "<") ? " and its template's other instances" : "";
    switch (kind) {
    case Kind::MoveToGlobal:
        return fmt::format("move {}{} to global memory", variable, instances);
    case Kind::Remove:
        return "remove " + variable + instances;
    case Kind::Resize:
        return fmt::format("resize {} to {}", variable, bytesText(size));
    case Kind::Retype:
        return fmt::format("change the elements of {} to {}", variable, type);
    case Kind::Add:
        return fmt::format("add {} of {}", variable, bytesText(size));
    case Kind::Reorder:
        break;
    }
    return "declare the most aligned variables first";
}

bool Edit::appliesTo(const std::string& name, const Allocation& candidate) const
{
    const Provenance& declared = candidate.provenance();
    if (kind == Kind::Add || name.empty() || (!file.empty() && file != declared.file))
        return false;
    const std::size_t arguments = variable.find('<');
    const bool takesAll = (kind == Kind::MoveToGlobal || kind == Kind::Remove) && arguments != std::string::npos;
    return variable == name ||
           (takesAll && name.starts_with(variable.substr(0, arguments + 1)) && identifier == identifierOf(candidate));
}

void Edit::change(Allocation& target) const
{
    const std::string oldType = target.provenance().type;
    if (kind == Kind::Resize) {
        target.size = size;
        target.editProvenance().type.clear();
    } else if (kind == Kind::Retype) {
        const Bytes count = elementCount(target).value_or(target.size / std::max(target.alignment, 1U));
        // Only __align__ gives an alignment past the element's size, and it stays.
        const bool explicitlyAligned = target.alignment * count > target.size;
        target.alignment = std::max(alignment, explicitlyAligned ? target.alignment : 0);
        target.size = count * size;
        target.editProvenance().type =
            oldType.empty() ? "" : type + oldType.substr(std::min(oldType.find('['), oldType.size()));
    } else {
        target.size = 0;
    }
    target.editProvenance().contents = 0;
    if (target.size != 0)
        target.editProvenance().shape = {};
}

Edit editOf(Edit::Kind kind, const Allocation& variable, Space space)
{
    return {.kind = kind,
            .variable = demangled(variable.symbol),
            .file = variable.provenance().file,
            .space = space,
            .identifier = identifierOf(variable)};
}

std::string identifierOf(const Allocation& variable)
{
    const std::string last = nameParts(variable.symbol).back();
    return last.substr(0, last.find('<'));
}

const std::vector<ElementType>& elementTypes()
{
    static const std::vector<ElementType> types{
        {"char", 1, 1},   {"short", 2, 2},    {"half", 2, 2},     {"int", 4, 4},    {"float", 4, 4},
        {"half2", 4, 4},  {"uchar4", 4, 4},   {"double", 8, 8},   {"float2", 8, 8}, {"float3", 12, 4},
        {"int4", 16, 16}, {"float4", 16, 16}, {"double2", 16, 16}};
    return types;
}

std::optional<Bytes> elementCount(const Allocation& variable)
{
    std::string_view type = variable.provenance().type;
    Bytes count = 1;
    while (type.ends_with(']') && contains(type, "[")) {
        const std::size_t open = type.rfind('[');
        count *= parseNumber(type.substr(open + 1, type.size() - open - 2)).value_or(0);
        type = type.substr(0, open);
    }
    return type.empty() || count == 0 || variable.size % count != 0 ? std::nullopt : std::optional(count);
}

} // namespace cuatlas

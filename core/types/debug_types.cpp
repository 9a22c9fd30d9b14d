#include "core/types/debug_types.h"

#include "core/types/dwarf_types.h"
#include "core/types/ptx_sections.h"

#include <dwarf.h>
#include <libelf.h>

namespace cuatlas {
namespace {

std::string symbolOf(Dwarf_Die& die)
{
    const std::string symbol = textOf(die, DW_AT_MIPS_linkage_name) + textOf(die, DW_AT_linkage_name);
    return symbol.empty() ? textOf(die, DW_AT_name) : symbol;
}

bool isLargeStruct(Dwarf_Die& die)
{
    const int tag = dwarf_tag(&die);
    return (tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type) &&
           dwarf_bytesize(&die) > 100;
}

/// `function` is the one that `parent` is a part of, if any.
void readChildren(Dwarf_Die& parent, DebugFunction* function, DwarfTypes& types, DebugTypes& found, int depth = 0)
{
    Dwarf_Die die;
    for (int end = dwarf_child(&parent, &die); end == 0 && depth < 4 * deepestFields;
         end = dwarf_siblingof(&die, &die)) {
        const int tag = dwarf_tag(&die);
        if (tag == DW_TAG_subprogram) {
            if (dwarf_hasattr(&die, DW_AT_declaration) != 0)
                continue;
            const Declaration place = types.variableOf(die).declared;
            DebugFunction& own = found.functions[symbolOf(die)] = {place.file, place.line};
            readChildren(die, &own, types, found, depth + 1);
        } else if (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter) {
            DebugVariable variable = types.variableOf(die);
            if (tag == DW_TAG_formal_parameter && dwarf_tag(&parent) == DW_TAG_subprogram)
                function->parameters.push_back(std::move(variable));
            else if (tag == DW_TAG_variable &&
                     (function == nullptr || dwarf_hasattr(&die, DW_AT_MIPS_linkage_name) != 0))
                found.variables[symbolOf(die)] = std::move(variable);
            else if (function != nullptr && variable.shape != Shape())
                function->locals.push_back(std::move(variable));
        } else {
            if (isLargeStruct(die)) {
                const DebugVariable value = types.valueOf(die);
                found.largeStructs.try_emplace(value.declared.type, value);
            }
            readChildren(die, function, types, found, depth + 1);
        }
    }
}

/// libelf may write to the image.
DebugTypes typesInImage(std::string image, const std::map<int, std::string>& files)
{
    [[maybe_unused]] static const unsigned initialised = elf_version(EV_CURRENT);
    const std::unique_ptr<Elf, decltype(&elf_end)> elf(elf_memory(image.data(), image.size()), &elf_end);
    const std::unique_ptr<Dwarf, decltype(&dwarf_end)> dwarf(
        elf ? dwarf_begin_elf(elf.get(), DWARF_C_READ, nullptr) : nullptr, &dwarf_end);
    DebugTypes found;
    DwarfTypes types(files, found);
    Dwarf_CU* unit = nullptr;
    for (Dwarf_Die root; dwarf && dwarf_get_units(dwarf.get(), unit, &unit, nullptr, nullptr, &root, nullptr) == 0;)
        readChildren(root, nullptr, types, found);
    return found;
}

} // namespace

DebugTypes debugTypesOfCubin(std::string_view cubin)
{
    return typesInImage(std::string(cubin), {});
}

DebugTypes debugTypesOfPtx(std::string_view ptx)
{
    PtxDebugSections sections = debugSectionsOf(ptx);
    return typesInImage(std::move(sections.image), sections.files);
}

} // namespace cuatlas

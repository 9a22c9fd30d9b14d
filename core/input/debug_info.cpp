#include "core/input/debug_info.h"

#include "core/model/symbols.h"
#include "core/ptx/declarations.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

#include <filesystem>
#include <unordered_map>

namespace cuatlas {
namespace {

/// Damaged records can nest or refer to each other without end.
constexpr int deepest = 64;

std::string textOf(Dwarf_Die& die, unsigned name)
{
    Dwarf_Attribute attribute;
    const char* text = dwarf_formstring(dwarf_attr(&die, name, &attribute));
    return text != nullptr ? text : "";
}

std::string dimensionsOf(Dwarf_Die& array)
{
    std::string text;
    Dwarf_Die range;
    for (int end = dwarf_child(&array, &range); end == 0; end = dwarf_siblingof(&range, &range)) {
        Dwarf_Attribute attribute;
        Dwarf_Word number = 0;
        if (dwarf_formudata(dwarf_attr(&range, DW_AT_upper_bound, &attribute), &number) == 0)
            ++number;
        else
            dwarf_formudata(dwarf_attr(&range, DW_AT_count, &attribute), &number);
        text += "[" + (number != 0 ? std::to_string(number) : "") + "]";
    }
    return text;
}

std::string typeOf(Dwarf_Die& die, int depth = 0)
{
    Dwarf_Attribute attribute;
    Dwarf_Die type;
    if (depth > deepest || dwarf_formref_die(dwarf_attr(&die, DW_AT_type, &attribute), &type) == nullptr)
        return "void";
    switch (dwarf_tag(&type)) {
    case DW_TAG_array_type:
        return typeOf(type, depth + 1) + dimensionsOf(type);
    case DW_TAG_pointer_type:
        return typeOf(type, depth + 1) + "*";
    case DW_TAG_const_type:
        return "const " + typeOf(type, depth + 1);
    case DW_TAG_volatile_type:
        return "volatile " + typeOf(type, depth + 1);
    default:
        return demangled(textOf(type, DW_AT_name));
    }
}

struct Wanted {
    VariablesByName variables;
    FunctionsByName functions;
};

void readFunction(Dwarf_Die& die, const std::filesystem::path& directory, const FunctionsByName& wanted)
{
    const auto function = wanted.find(undecorated(textOf(die, DW_AT_MIPS_linkage_name)));
    if (const char* file = function != wanted.end() ? dwarf_decl_file(&die) : nullptr) {
        FunctionSource& source = function->second->editSource();
        source.file = (directory / file).lexically_normal();
        dwarf_decl_line(&die, &source.line);
    }
}

void readDeclarations(Dwarf_Die& parent, const std::filesystem::path& directory, const Wanted& wanted, int depth = 0)
{
    Dwarf_Die die;
    for (int end = dwarf_child(&parent, &die); end == 0 && depth < deepest; end = dwarf_siblingof(&die, &die)) {
        if (dwarf_tag(&die) == DW_TAG_subprogram)
            readFunction(die, directory, wanted.functions);
        if (dwarf_tag(&die) != DW_TAG_variable) {
            readDeclarations(die, directory, wanted, depth + 1);
            continue;
        }
        const std::string symbol = textOf(die, DW_AT_MIPS_linkage_name);
        auto [entry, last] = wanted.variables.equal_range(undecorated(symbol));
        const char* file = entry != last ? dwarf_decl_file(&die) : nullptr;
        for (; file != nullptr && entry != last; ++entry) {
            // Statics of one name in several files are told apart by their whole symbol.
            if (entry->second->symbol != symbol && entry->second->symbol.starts_with("__nv_static_") &&
                symbol.starts_with("__nv_static_"))
                continue;
            Provenance& provenance = entry->second->editProvenance();
            provenance.file = (directory / file).lexically_normal();
            dwarf_decl_line(&die, &provenance.line);
            provenance.type = typeOf(die);
        }
    }
}

} // namespace

void addDebugDeclarations(Module& module, std::string_view cubin)
{
    const Wanted wanted{variablesByName(module), functionsByName(module)};

    [[maybe_unused]] static const unsigned initialised = elf_version(EV_CURRENT);
    // libelf may write to the image.
    std::string image(cubin);
    const std::unique_ptr<Elf, decltype(&elf_end)> elf(elf_memory(image.data(), image.size()), &elf_end);
    const std::unique_ptr<Dwarf, decltype(&dwarf_end)> dwarf(
        elf ? dwarf_begin_elf(elf.get(), DWARF_C_READ, nullptr) : nullptr, &dwarf_end);
    Dwarf_CU* unit = nullptr;
    for (Dwarf_Die root; dwarf && dwarf_get_units(dwarf.get(), unit, &unit, nullptr, nullptr, &root, nullptr) == 0;)
        readDeclarations(root, textOf(root, DW_AT_comp_dir), wanted);
}

} // namespace cuatlas

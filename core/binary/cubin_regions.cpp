#include "core/binary/cubin_regions.h"

#include "core/base/text.h"
#include "core/model/symbols.h"

#include <algorithm>

namespace cuatlas {
namespace {

/// Tables that wait for addresses can look alike and still differ, so they get no hash.
void hashContents(const CubinFile& cubin, const ElfSection& section, std::vector<Allocation>& variables)
{
    if (section.header.sh_type == SHT_NOBITS || section.name == ".nv.global" || variables.size() < 2)
        return;
    const ByteView bytes = cubin.contents(section);
    std::vector<Relocation> relocations = cubin.relocationsOf(section);
    std::ranges::sort(relocations, {}, &Relocation::offset);
    for (Allocation& variable : variables) {
        const auto patch = std::ranges::lower_bound(relocations, variable.offset, {}, &Relocation::offset);
        if (variable.size < smallestHashedTable || variable.size > bytes.size() ||
            variable.offset > bytes.size() - variable.size ||
            (patch != relocations.end() && patch->offset < variable.end()))
            continue;
        cubin.spend(variable.size);
        const std::string_view value = bytes.read(variable.offset, variable.size);
        if (value.find_first_not_of('\0') != std::string_view::npos)
            variable.editProvenance().contents = std::hash<std::string_view>()(value);
    }
}

std::vector<Allocation> variablesIn(const CubinFile& cubin, const ElfSection& section)
{
    std::vector<Allocation> variables;
    for (const std::size_t index : cubin.symbolsIn(section)) {
        const CubinSymbol& symbol = cubin.symbols()[index];
        if (!symbol.isVariable())
            continue;
        variables.push_back(symbolAllocation(std::string(symbol.name), symbol.entry.st_value, symbol.entry.st_size));
        variables.back().managed = symbol.isManaged();
    }
    hashContents(cubin, section, variables);
    return variables;
}

std::vector<Allocation> addressSlots(const CubinFile& cubin, const ElfSection& section)
{
    std::vector<Allocation> slots;
    for (const Relocation& relocation : cubin.relocationsOf(section)) {
        const std::string_view symbol = cubin.symbols()[relocation.symbol].name;
        cubin.spend(symbol.size());
        std::string name = shortName(symbol);
        slots.push_back(describedAllocation(AllocationKind::Compiler, relocation.offset, sizeof(std::uint64_t),
                                            "address of " + name));
        slots.back().editProvenance().addressOf = std::move(name);
    }
    return slots;
}

/// Relocatable code has a symbol "<function>.const_opt.<from>.<to>" for each literal. They are joined by function.
std::vector<Allocation> literalRuns(const CubinFile& cubin, const ElfSection& section)
{
    std::vector<Allocation> literals = variablesIn(cubin, section);
    std::ranges::stable_sort(literals, {}, &Allocation::offset);
    std::vector<Allocation> runs;
    std::string_view runOwner;
    for (const Allocation& literal : literals) {
        const std::size_t marker = literal.symbol.find(".const_opt.");
        const std::string_view owner = std::string_view(literal.symbol).substr(0, marker);
        if (marker == std::string::npos)
            runs.push_back(literal);
        else if (!runs.empty() && owner == runOwner)
            runs.back().size = literal.end() - runs.back().offset;
        else
            runs.push_back(literalsOf(owner, literal.offset, literal.size));
        runOwner = owner;
    }
    return runs;
}

} // namespace

std::optional<BankName> parseBankName(std::string_view section)
{
    constexpr std::string_view prefix = ".nv.constant";
    if (!section.starts_with(prefix))
        return std::nullopt;
    section.remove_prefix(prefix.size());
    const std::size_t dot = section.find('.');
    const auto bank = parseNumber(section.substr(0, dot));
    if (!bank)
        return std::nullopt;
    return BankName{int(*bank), dot == std::string_view::npos ? "" : section.substr(dot + 1)};
}

Region readBank(const CubinFile& cubin, const ElfSection& section, Arch arch, int bank)
{
    const Role role = bankRole(arch, bank);
    const auto read = role == Role::Addresses ? addressSlots : (role == Role::Literals ? literalRuns : variablesIn);
    return constantBank(arch, bank, section.header.sh_size, read(cubin, section));
}

std::vector<Region> readModuleRegions(const CubinFile& cubin, Arch arch)
{
    std::vector<Region> regions{constantBank(arch, userBankNumber(arch), 0)};
    for (const ElfSection& section : cubin.sections()) {
        const auto name = parseBankName(section.name);
        if (!name || !name->function.empty())
            continue;
        Region bank = readBank(cubin, section, arch, name->bank);
        (bank.role == Role::User ? regions.front() : regions.emplace_back()) = std::move(bank);
    }
    for (const auto& [name, role] : {std::pair(".nv.global.init", Role::Initialised), {".nv.global", Role::Zeroed}}) {
        const ElfSection* section = cubin.section(name);
        if (section != nullptr && section->header.sh_size > 0)
            regions.push_back(globalMemory(role, section->header.sh_size, variablesIn(cubin, *section)));
    }
    return regions;
}

} // namespace cuatlas

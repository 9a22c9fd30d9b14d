#include "core/binary/cubin_file.h"

#include <numeric>

namespace cuatlas {

bool CubinSymbol::isVariable() const
{
    constexpr int relocatableVariable = 13;
    return ELF64_ST_TYPE(entry.st_info) == STT_OBJECT || ELF64_ST_TYPE(entry.st_info) == relocatableVariable;
}

CubinFile::CubinFile(std::string_view bytes) : m_bytes(bytes), m_layout(readElfLayout(m_bytes)), m_work(bytes.size())
{
    if (m_layout.header.e_machine != EM_CUDA)
        throw InputError("damaged: a cubin entry holds no CUDA code");
    if (sections().empty())
        throw InputError("damaged: a cubin has no sections");
    // From sm_100 on, code, data and symbols are repeated in sections with this flag.
    constexpr Elf64_Xword repeated = 0x10000000;
    m_sectionByName.reserve(sections().size());
    for (ElfSection& section : m_layout.sections) {
        if ((section.header.sh_flags & repeated) != 0)
            section.name = {};
        if (section.header.sh_size > largestSize)
            throw InputError("damaged: a section has an impossible size");
        if (!section.name.empty())
            m_sectionByName.emplace(section.name, indexOf(section));
    }
    readSymbols();
}

void CubinFile::readSymbols()
{
    const ElfSection* table = section(".symtab");
    if (table == nullptr)
        throw InputError("damaged: a cubin has no symbol table");
    const ByteView entries = contents(*table);
    const ByteView names = contents(m_layout.at(table->header.sh_link));
    const ElfSection* large = section(".symtab_shndx");
    const ByteView largeIndexes = large != nullptr ? contents(*large) : ByteView();

    requireAtMost(entries.size() / sizeof(Elf64_Sym), mostSymbols, "symbols in one cubin");
    m_firstOfSection.resize(sections().size() + 1);
    m_symbols.resize(entries.size() / sizeof(Elf64_Sym));
    for (std::size_t index = 0; index < m_symbols.size(); ++index) {
        CubinSymbol& symbol = m_symbols[index];
        symbol.entry = entries.at<Elf64_Sym>(index * sizeof(Elf64_Sym));
        symbol.name = names.name(symbol.entry.st_name);
        spend(symbol.name.size());
        symbol.section = symbol.entry.st_shndx;
        if (symbol.section == SHN_XINDEX && large != nullptr)
            symbol.section = largeIndexes.at<std::uint32_t>(index * 4);
        if (symbol.section >= sections().size())
            symbol.section = 0;
        ++m_firstOfSection[symbol.section];
    }
    std::partial_sum(m_firstOfSection.begin(), m_firstOfSection.end(), m_firstOfSection.begin());
    m_symbolsBySection.resize(m_symbols.size());
    for (std::size_t index = m_symbols.size(); index-- > 0;)
        m_symbolsBySection[--m_firstOfSection[m_symbols[index].section]] = index;
}

Arch CubinFile::arch() const
{
    const Elf64_Word flags = m_layout.header.e_flags;
    if (!usesAbi8())
        return {smNumberOf(m_layout.header), (flags & 0x800) != 0 ? 'a' : '\0'};
    bool specific = (flags & 0x8) != 0;
    forEachAttribute(section(".nv.compat"), [&](Attribute attribute, ByteView value) {
        if (attribute == Attribute::ArchSpecific)
            specific = value.at<std::uint8_t>(0) == 1;
    });
    return {smNumberOf(m_layout.header), specific ? 'a' : '\0'};
}

int CubinFile::virtualArch() const
{
    if (!usesAbi8())
        return int((m_layout.header.e_flags >> 16) & 0xFF);
    // An ELF note named "NVIDIA Corp", whose value starts with a 16-bit version.
    constexpr Bytes offsetInNote = 26;
    for (const std::string_view name : {".note.nv.cuinfo", ".note.nv.cuver"})
        if (const ElfSection* note = section(name))
            return contents(*note).at<std::uint16_t>(offsetInNote);
    return 0;
}

const ElfSection* CubinFile::section(std::string_view name) const
{
    const auto found = m_sectionByName.find(name);
    return found == m_sectionByName.end() ? nullptr : &sections()[found->second];
}

const ElfSection* CubinFile::section(std::string_view prefix, std::string_view name) const
{
    spend(name.size());
    return section(m_joinedName.assign(prefix).append(name));
}

ByteView CubinFile::contents(const ElfSection& section) const
{
    const ByteView bytes(m_bytes.read(section.header.sh_offset, section.header.sh_size));
    spend(bytes.size());
    return bytes;
}

std::span<const std::size_t> CubinFile::symbolsIn(const ElfSection& section) const
{
    const std::size_t first = m_firstOfSection[indexOf(section)];
    const std::span<const std::size_t> indexes(m_symbolsBySection.data() + first,
                                               m_firstOfSection[indexOf(section) + 1] - first);
    spend(sizeof(Elf64_Shdr));
    for (const std::size_t index : indexes)
        spend(sizeof(Elf64_Sym) + m_symbols[index].name.size());
    return indexes;
}

std::vector<Relocation> CubinFile::relocationsOf(const ElfSection& target) const
{
    std::vector<Relocation> relocations;
    for (const auto& [prefix, stride] :
         {std::pair(".rel", sizeof(Elf64_Rel)), std::pair(".rela", sizeof(Elf64_Rela))}) {
        const ElfSection* table = section(prefix, target.name);
        const ByteView entries = table != nullptr ? contents(*table) : ByteView();
        for (Bytes offset = 0; offset + stride <= entries.size(); offset += stride) {
            const auto entry = entries.at<Elf64_Rel>(offset);
            if (ELF64_R_SYM(entry.r_info) < m_symbols.size())
                relocations.push_back({entry.r_offset, ELF64_R_SYM(entry.r_info)});
        }
    }
    return relocations;
}

void CubinFile::forEachAttribute(const ElfSection* section, const std::function<void(Attribute, ByteView)>& visit) const
{
    // A record is a format, an attribute and 16 bits: the value itself or, in this format, the length of the value.
    constexpr std::uint8_t sizedFormat = 4;
    const ByteView records = section != nullptr ? contents(*section) : ByteView();
    for (Bytes offset = 0; offset + 4 <= records.size();) {
        const bool sized = records.at<std::uint8_t>(offset) == sizedFormat;
        const Bytes length = sized ? records.at<std::uint16_t>(offset + 2) : 0;
        visit(records.at<Attribute>(offset + 1),
              ByteView(sized ? records.read(offset + 4, length) : records.read(offset + 2, 2)));
        offset += 4 + length;
    }
}

} // namespace cuatlas

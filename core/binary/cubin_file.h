#pragma once

#include "core/binary/elf.h"
#include "core/binary/work_limit.h"

#include <functional>
#include <memory_resource>
#include <span>
#include <unordered_map>

namespace cuatlas {

/// The records of .nv.info and .nv.info.F that the map needs.
enum class Attribute : std::uint8_t {
    MaxThreads = 0x05,
    /// In .nv.compat.
    ArchSpecific = 0x09,
    ParameterBank = 0x0A,
    RequiredThreads = 0x10,
    FrameSize = 0x11,
    StackSize = 0x12,
    Parameter = 0x17,
    Registers = 0x2F,
    Toolkit = 0x37,
    LargeParameter = 0x45,
};

struct CubinSymbol {
    std::string_view name;
    Elf64_Sym entry{};
    /// 0 where it is undefined.
    std::size_t section = 0;

    bool isVariable() const;
    bool isFunction() const { return ELF64_ST_TYPE(entry.st_info) == STT_FUNC; }
    bool isKernel() const { return isFunction() && (entry.st_other & 0x10) != 0; }
    bool isManaged() const { return (entry.st_other & 0x04) != 0; }
    bool isShared() const { return (entry.st_other & 0xE0) == 0x40; }
};

struct Relocation {
    Bytes offset = 0;
    std::size_t symbol = 0;
};

/// A cubin's ELF tables, indexed for look-up. The caller keeps the bytes alive.
class CubinFile {
public:
    explicit CubinFile(std::string_view bytes);

    Arch arch() const;
    /// The number of the compute_XX that it was compiled from; 0 where it does not say.
    int virtualArch() const;
    /// It waits for a device link. -ewp gives a type of its own.
    bool relocatable() const { return m_layout.header.e_type == ET_REL || m_layout.header.e_type == ET_LOPROC; }

    const std::vector<ElfSection>& sections() const { return m_layout.sections; }
    const std::vector<CubinSymbol>& symbols() const { return m_symbols; }
    const ElfSection* section(std::string_view name) const;
    /// The one named `prefix` + `name`.
    const ElfSection* section(std::string_view prefix, std::string_view name) const;
    std::size_t indexOf(const ElfSection& section) const { return std::size_t(&section - sections().data()); }
    ByteView contents(const ElfSection& section) const;

    /// Indexes into `symbols()` of what is defined in a section.
    std::span<const std::size_t> symbolsIn(const ElfSection& section) const;
    std::vector<Relocation> relocationsOf(const ElfSection& section) const;

    /// A null section has no records.
    void forEachAttribute(const ElfSection* section, const std::function<void(Attribute, ByteView)>& visit) const;

    /// Counts bytes that are read or copied against the cubin's size, as its other members do.
    void spend(Bytes bytes) const { m_work.spend(bytes); }

private:
    void readSymbols();
    bool usesAbi8() const { return m_layout.header.e_ident[EI_ABIVERSION] >= 8; }

    ByteView m_bytes;
    ElfLayout m_layout;
    mutable WorkLimit m_work;
    mutable std::string m_joinedName;
    std::pmr::monotonic_buffer_resource m_memory;
    std::pmr::unordered_map<std::string_view, std::size_t> m_sectionByName{&m_memory};
    std::vector<CubinSymbol> m_symbols;
    /// Indexes of symbols in the order of their sections, and where each section's start.
    std::vector<std::size_t> m_symbolsBySection;
    std::vector<std::size_t> m_firstOfSection;
};

} // namespace cuatlas

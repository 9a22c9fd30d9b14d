#include "core/binary/host_object.h"

#include "core/binary/fatbin.h"
#include "core/binary/work_limit.h"

namespace cuatlas {
namespace {

#ifdef __aarch64__
constexpr Elf64_Half hostMachine = EM_AARCH64;
#else
constexpr Elf64_Half hostMachine = EM_X86_64;
#endif

std::string contentsOf(const FileSlice& file, const ElfSection& section)
{
    return file.read(section.header.sh_offset, section.header.sh_size);
}

/// "tmpxft_000022b2_00000000-6_dense.cudafe1.cpp" was compiled from "dense".
std::string sourceName(std::string_view generated)
{
    if (generated == "link.stub")
        return std::string(deviceLinkSource);
    if (generated.starts_with("tmpxft_"))
        generated.remove_prefix(generated.find('_', generated.find('-')) + 1);
    const std::size_t generatedPart = std::min(generated.find(".compute_"), generated.find(".cudafe1."));
    return generatedPart == std::string_view::npos ? "" : std::string(generated.substr(0, generatedPart));
}

} // namespace

std::map<Bytes, std::string> containerSources(const FileSlice& file, const ElfLayout& layout, const ElfSection& section)
{
    const ElfSection* table = layout.find(".symtab");
    if (table == nullptr)
        return {};
    const std::string symbols = contentsOf(file, *table);
    // A library's names can take 60 MB, and only a few of them are wanted.
    const Elf64_Shdr& strings = layout.at(table->header.sh_link).header;
    const FileSlice names = file.slice(strings.sh_offset, strings.sh_size);
    const auto nameAt = [&](Bytes offset, Bytes longest) {
        requireWithin(offset, 0, names.size());
        return std::string(ByteView(names.read(offset, std::min(longest, names.size() - offset))).name(0));
    };

    // Each object's local symbols follow the symbol that names its file.
    constexpr std::string_view container = "fatbinData";
    std::map<Bytes, std::string> sources;
    Bytes fileName = 0;
    for (Bytes offset = 0; offset + sizeof(Elf64_Sym) <= symbols.size(); offset += sizeof(Elf64_Sym)) {
        const auto symbol = ByteView(symbols).at<Elf64_Sym>(offset);
        const Bytes place = symbol.st_value - section.header.sh_addr;
        if (ELF64_ST_TYPE(symbol.st_info) == STT_FILE)
            fileName = symbol.st_name;
        else if (place < section.header.sh_size && nameAt(symbol.st_name, container.size() + 1) == container)
            sources[place] = sourceName(nameAt(fileName, longestPath));
    }
    return sources;
}

std::optional<HostReferences> readHostReferences(const FileSlice& file, const ElfLayout& layout)
{
    HostReferences references;
    WorkLimit work(file.size());
    for (const ElfSection& section : layout.sections) {
        if (!section.name.starts_with(".nvHR"))
            continue;
        std::vector<std::string>& names = references[std::string(section.name)];
        const std::string contents = contentsOf(file, section);
        work.spend(contents.size());
        for (Bytes offset = 0; offset < contents.size();) {
            const std::string_view name = ByteView(contents).name(offset);
            if (!name.empty())
                names.emplace_back(name);
            offset += name.size() + 1;
        }
    }
    return references.empty() ? std::nullopt : std::optional(references);
}

std::string writeHostObject(std::string_view cubin, Arch arch, const HostReferences& references)
{
    std::string file(sizeof(Elf64_Ehdr), '\0');
    std::string sectionNames(1, '\0');
    std::vector<Elf64_Shdr> sections(1);
    const auto addSection = [&](std::string_view name, Elf64_Word type, const std::string& contents) {
        const auto nameOffset = Elf64_Word(sectionNames.size());
        sectionNames.append(name).push_back('\0');
        sections.push_back({.sh_name = nameOffset,
                            .sh_type = type,
                            .sh_offset = file.size(),
                            .sh_size = contents.size(),
                            .sh_addralign = 8});
        file += contents;
        file.resize(alignUp(file.size(), 8));
    };

    addSection(relocatableCodeSection, SHT_PROGBITS, wrapInFatbin(cubin, arch));
    // nvlink passes over an object that lacks the wrapper: its magic number, version 1 and two pointers.
    addSection(".nvFatBinSegment", SHT_PROGBITS, std::string("\xB1\x43\x62\x46\x01").append(19, '\0'));
    for (const auto& [section, names] : references) {
        std::string contents;
        for (const std::string& name : names)
            contents.append(name).push_back('\0');
        addSection(section, SHT_PROGBITS, contents.empty() ? std::string(1, '\0') : contents);
    }
    addSection(".shstrtab", SHT_STRTAB, sectionNames);

    const Elf64_Ehdr header{.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
                            .e_type = ET_REL,
                            .e_machine = hostMachine,
                            .e_version = EV_CURRENT,
                            .e_shoff = file.size(),
                            .e_ehsize = sizeof(Elf64_Ehdr),
                            .e_shentsize = sizeof(Elf64_Shdr),
                            .e_shnum = Elf64_Half(sections.size()),
                            .e_shstrndx = Elf64_Half(sections.size() - 1)};
    std::memcpy(file.data(), &header, sizeof header);
    return file.append(reinterpret_cast<const char*>(sections.data()), sections.size() * sizeof(Elf64_Shdr));
}

} // namespace cuatlas

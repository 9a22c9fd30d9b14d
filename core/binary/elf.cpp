#include "core/binary/elf.h"

#include "core/binary/work_limit.h"

#include <algorithm>

namespace cuatlas {
namespace {

template <typename File>
ElfLayout readLayout(const File& file)
{
    ElfLayout layout;
    const auto identity = file.read(0, EI_NIDENT);
    if (!isElf(identity))
        throw InputError("damaged: it does not start with an ELF header");
    if (identity[EI_CLASS] != ELFCLASS64 || identity[EI_DATA] != ELFDATA2LSB)
        throw InputError("a 32-bit or big-endian ELF file; only 64-bit little-endian ones are read");
    layout.header = ByteView(file.read(0, sizeof(Elf64_Ehdr))).template at<Elf64_Ehdr>(0);
    const Elf64_Ehdr& header = layout.header;
    if (header.e_shoff == 0)
        return layout;

    // With very many sections, their count and the index of their names move into section 0.
    const auto first = ByteView(file.read(header.e_shoff, sizeof(Elf64_Shdr))).template at<Elf64_Shdr>(0);
    const Bytes count = header.e_shnum != 0 ? header.e_shnum : first.sh_size;
    requireWithin(0, count, file.size());
    requireAtMost(count, mostSymbols, "sections in one file");
    const auto table = file.read(header.e_shoff, count * sizeof(Elf64_Shdr));
    layout.sections.resize(count);
    for (Bytes index = 0; index < count; ++index)
        layout.sections[index].header = ByteView(table).at<Elf64_Shdr>(index * sizeof(Elf64_Shdr));

    const Elf64_Shdr strings = layout.at(header.e_shstrndx == SHN_XINDEX ? first.sh_link : header.e_shstrndx).header;
    // A linker sets a file's length first, and writes this table last.
    if (strings.sh_type == SHT_NULL && count > 1)
        throw InputError("truncated or damaged: its table of sections is blank, as in a file that is half written");
    using Text = decltype(file.read(0, 0));
    const auto names = std::make_shared<const Text>(file.read(strings.sh_offset, strings.sh_size));
    layout.names = names;
    WorkLimit work(file.size());
    for (ElfSection& section : layout.sections) {
        section.name = ByteView(*names).name(section.header.sh_name);
        work.spend(section.name.size());
    }
    return layout;
}

} // namespace

const ElfSection* ElfLayout::find(std::string_view name) const
{
    const auto found = std::ranges::find(sections, name, &ElfSection::name);
    return found == sections.end() ? nullptr : &*found;
}

const ElfSection& ElfLayout::at(std::size_t index) const
{
    if (index >= sections.size())
        throw InputError("damaged: it refers to a section that it does not have");
    return sections[index];
}

bool isElf(std::string_view head)
{
    return head.starts_with(ELFMAG);
}

bool isCubin(std::string_view head)
{
    return isElf(head) && head.size() >= sizeof(Elf64_Ehdr) && ByteView(head).at<Elf64_Ehdr>(0).e_machine == EM_CUDA;
}

int smNumberOf(const Elf64_Ehdr& cubin)
{
    return int((cubin.e_ident[EI_ABIVERSION] >= 8 ? cubin.e_flags >> 8 : cubin.e_flags) & 0xFF);
}

ElfLayout readElfLayout(const ByteView& file)
{
    return readLayout(file);
}

ElfLayout readElfLayout(const FileSlice& file)
{
    return readLayout(file);
}

} // namespace cuatlas

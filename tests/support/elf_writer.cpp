#include "support/elf_writer.h"

#include "core/model/region.h"

#include <algorithm>

namespace cuatlas::test {

std::string elfWith(Elf64_Half machine, std::vector<SectionToWrite> sections)
{
    sections.push_back({.name = ".shstrtab", .type = SHT_STRTAB, .flags = 0});
    std::string body;
    std::string names(1, '\0');
    std::string table = bytesOf(Elf64_Shdr{});
    for (const SectionToWrite& section : sections) {
        const auto name = Elf64_Word(names.size());
        names.append(section.name).push_back('\0');
        const std::string& contents = &section == &sections.back() ? names : section.contents;
        table += bytesOf(Elf64_Shdr{.sh_name = name,
                                    .sh_type = section.type,
                                    .sh_flags = section.flags,
                                    .sh_offset = sizeof(Elf64_Ehdr) + body.size(),
                                    .sh_size = contents.size(),
                                    .sh_link = section.link});
        body += contents;
        body.resize(alignUp(body.size(), 8));
    }
    return bytesOf(Elf64_Ehdr{.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
                              .e_type = ET_EXEC,
                              .e_machine = machine,
                              .e_shoff = sizeof(Elf64_Ehdr) + body.size(),
                              .e_flags = 80,
                              .e_shentsize = sizeof(Elf64_Shdr),
                              .e_shnum = Elf64_Half(sections.size() + 1),
                              .e_shstrndx = Elf64_Half(sections.size())}) +
           body + table;
}

std::string cubinWith(const std::vector<std::string>& variables, const std::vector<std::string>& kernels)
{
    std::vector<SectionToWrite> sections{{.name = ".strtab", .contents = {'\0'}, .type = SHT_STRTAB},
                                         {.name = ".symtab", .contents = bytesOf(Elf64_Sym{}), .link = 1},
                                         {.name = ".nv.global", .contents = std::string(4 * variables.size(), '\0')}};
    const auto define = [&](const std::string& name, Elf64_Sym symbol) {
        symbol.st_name = Elf64_Word(sections[0].contents.size());
        symbol.st_shndx = Elf64_Half(sections.size());
        sections[0].contents.append(name).push_back('\0');
        sections[1].contents += bytesOf(symbol);
    };
    for (std::size_t index = 0; index < variables.size(); ++index)
        define(variables[index], {.st_info = STT_OBJECT, .st_value = 4 * index, .st_size = 4});
    for (const std::string& kernel : kernels) {
        sections.push_back({".nv.constant0." + kernel, std::string(352, '\0')});
        sections.push_back({".text." + kernel, std::string(128, '\0')});
        define(kernel, {.st_info = STT_FUNC, .st_other = 0x10});
    }
    return elfWith(EM_CUDA, std::move(sections));
}

std::string fatbinWith(std::string payload, std::uint64_t unpackedSize)
{
    const std::uint64_t packedSize = unpackedSize != 0 ? payload.size() : 0;
    payload.resize(alignUp(payload.size(), 8));
    const std::uint64_t size = payload.size();
    const std::uint64_t flags = unpackedSize != 0 ? 0x8011 : 0x11;
    const std::uint64_t headers[] = {0x0010'0001'BA55'ED50, 64 + size, 0x40'0101'0002, size, packedSize,
                                     80ULL << 32,           0,         flags,          0,    unpackedSize};
    return bytesOf(headers) + payload;
}

std::string zstdFrame(const std::string& start, std::uint64_t size)
{
    enum BlockType { Raw = 0, OneByteRepeated = 2 };
    constexpr std::uint64_t largestBlock = 128 << 10;
    // A window of one block, and the size in 8 bytes.
    std::string frame = "\x28\xB5\x2F\xFD\xC0\x38" + bytesOf(size);
    for (std::uint64_t done = 0; done < size;) {
        const bool raw = done < start.size();
        const std::uint64_t length = std::min(largestBlock, (raw ? start.size() : size) - done);
        frame +=
            bytesOf(length << 3 | (raw ? Raw : OneByteRepeated) | std::uint64_t(done + length == size)).substr(0, 3);
        frame += raw ? start.substr(done, length) : std::string(1, '\0');
        done += length;
    }
    return frame;
}

std::vector<std::string> numbered(const std::string& prefix, std::size_t count)
{
    std::vector<std::string> names;
    while (names.size() < count)
        names.push_back(prefix + std::to_string(names.size()));
    return names;
}

} // namespace cuatlas::test

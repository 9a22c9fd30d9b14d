#include "core/types/ptx_sections.h"

#include "core/base/text.h"
#include "core/ptx/ptx_tokens.h"

#include <cstring>

#include <elf.h>

namespace cuatlas {
namespace {

using Sections = std::map<std::string, std::string>;

/// A label's place in its own section, for the records that refer to a string by it.
using Labels = std::map<std::string_view, Bytes>;

std::string assemble(PtxTokens& tokens, Labels& labels)
{
    std::string bytes;
    Bytes width = 0;
    for (std::string_view token = tokens.require(); token != "}"; token = tokens.require()) {
        if (isOneOf(token, {".b8", ".b16", ".b32", ".b64"})) {
            width = *parseNumber(token.substr(2)) / 8;
        } else if (tokens.accept(":")) {
            labels[token] = bytes.size();
        } else if (token != ",") {
            const auto valueOf = [&](std::string_view word) {
                return parseNumber(word).value_or(labels.contains(word) ? labels[word] : 0);
            };
            std::uint64_t value = token == "-" ? 0 - valueOf(tokens.require()) : valueOf(token);
            if (tokens.accept("+"))
                value += valueOf(tokens.require());
            else if (tokens.accept("-"))
                value -= valueOf(tokens.require());
            bytes.append(reinterpret_cast<const char*>(&value), width);
        }
    }
    return bytes;
}

std::string elfOf(const Sections& sections)
{
    std::string image(sizeof(Elf64_Ehdr), '\0');
    std::string names(1, '\0');
    std::vector<Elf64_Shdr> headers(1);
    const auto add = [&](const std::string& name, const std::string& bytes, Elf64_Word type) {
        const auto nameAt = Elf64_Word(names.size());
        names += name + '\0';
        headers.push_back({.sh_name = nameAt, .sh_type = type, .sh_offset = image.size(), .sh_size = bytes.size()});
        image += bytes;
    };
    for (const auto& [name, bytes] : sections)
        add(name, bytes, SHT_PROGBITS);
    add(".shstrtab", names, SHT_STRTAB);
    image.resize((image.size() + 7) / 8 * 8);
    const Elf64_Ehdr header{.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
                            .e_type = ET_EXEC,
                            .e_version = EV_CURRENT,
                            .e_shoff = image.size(),
                            .e_ehsize = sizeof(Elf64_Ehdr),
                            .e_shentsize = sizeof(Elf64_Shdr),
                            .e_shnum = Elf64_Half(headers.size()),
                            .e_shstrndx = Elf64_Half(headers.size() - 1)};
    std::memcpy(image.data(), &header, sizeof header);
    return image.append(reinterpret_cast<const char*>(headers.data()), headers.size() * sizeof(Elf64_Shdr));
}

} // namespace

PtxDebugSections debugSectionsOf(std::string_view ptx)
{
    Sections sections;
    Labels labels;
    // The strings come last in the text, and their labels are needed first.
    for (const char* name : {".debug_str", ".debug_abbrev", ".debug_info"}) {
        for (std::size_t at = ptx.find(".section"); at != std::string_view::npos; at = ptx.find(".section", at + 1))
            if (PtxTokens tokens(ptx.substr(at));
                tokens.accept(".section") && tokens.accept(name) && tokens.accept("{"))
                sections[name] += assemble(tokens, labels);
    }
    return {elfOf(sections), sourceFilesOf(ptx)};
}

} // namespace cuatlas

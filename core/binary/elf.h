#pragma once

#include "core/binary/file_slice.h"

#include <elf.h>

#include <vector>

namespace cuatlas {

struct ElfSection {
    std::string_view name;
    Elf64_Shdr header{};
};

/// The header and section table of a little-endian ELF64 file.
struct ElfLayout {
    Elf64_Ehdr header{};
    std::vector<ElfSection> sections;
    /// What the sections' names point into, where that is not the caller's own bytes.
    std::shared_ptr<const void> names;

    const ElfSection* find(std::string_view name) const;
    const ElfSection& at(std::size_t index) const;
};

bool isElf(std::string_view head);
bool isCubin(std::string_view head);
/// The number of a cubin's architecture, without its suffix.
int smNumberOf(const Elf64_Ehdr& cubin);

ElfLayout readElfLayout(const ByteView& file);
ElfLayout readElfLayout(const FileSlice& file);

} // namespace cuatlas

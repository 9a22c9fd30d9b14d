#pragma once

#include "core/binary/file_slice.h"

#include <vector>

namespace cuatlas {

struct ArchiveMember {
    std::string name;
    /// Empty in a thin archive, whose members stay in files of their own.
    std::optional<FileSlice> contents;
    /// Where a thin archive's member is.
    std::string path;
};

bool isArchive(std::string_view head);
bool isThinArchive(std::string_view head);
/// The members in order, without the symbol and name tables.
std::vector<ArchiveMember> readArchive(const FileSlice& archive);

} // namespace cuatlas

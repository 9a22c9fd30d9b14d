#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cuatlas::recorder {

/// The program or one of its shared libraries, as it lies in memory.
struct LoadedFile {
    std::string path;
    /// What is added to the addresses in the file.
    std::uintptr_t bias = 0;
    std::uintptr_t begin = 0;
    std::uintptr_t end = 0;

    bool holds(std::uintptr_t address) const { return address >= begin && address < end; }
    bool isNamed(std::string_view start) const { return path.compare(path.rfind('/') + 1, start.size(), start) == 0; }
};

std::vector<LoadedFile> loadedFiles();

} // namespace cuatlas::recorder

#pragma once

#include <map>
#include <string>

namespace cuatlas {

/// The DWARF that a PTX text spells out as data.
struct PtxDebugSections {
    /// An ELF file with those sections, in which every address is 0.
    std::string image;
    /// The source files, by the number that the records give them.
    std::map<int, std::string> files;
};

/// Throws InputError.
PtxDebugSections debugSectionsOf(std::string_view ptx);

} // namespace cuatlas

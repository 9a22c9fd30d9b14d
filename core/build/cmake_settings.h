#pragma once

#include "core/build/build_files.h"

namespace cuatlas {

/// The -D options that repeat what the user chose in their build folder. A path to write to there leads into
/// `newFolder` instead. With `otherToolkit`, what CMake found of the old one is left out.
Words inheritedSettings(const CMakeCache& cache, const std::string& buildFolder, const std::string& newFolder,
                        bool otherToolkit);

/// Of a build folder with several: the `chosen` one, or else that which a plain build makes. Empty for other folders.
std::string configurationOf(const CMakeCache& cache, const std::string& chosen);

} // namespace cuatlas

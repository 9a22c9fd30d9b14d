#pragma once

#include <string>

namespace cuatlas {

struct Example {
    /// What to open.
    std::string path;
    /// What a toolkit would add; empty where there is one.
    std::string note;
};

/// Unpacks the example into our cache folder, keeping files that the user has edited. With a toolkit it is a CMake
/// project, and without one a binary built from it. Throws std::runtime_error where it cannot be written.
Example unpackExample(bool haveToolkit);

} // namespace cuatlas

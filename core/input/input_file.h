#pragma once

#include "core/job/job.h"

namespace cuatlas {

constexpr const char* notEnoughMemory = "there is not enough memory to read it";

struct InputFile {
    /// Empty for text that is in no file.
    std::string path;
    /// What its modules are called.
    std::string name;
    /// Found in a folder, where a file without device code is no fault.
    bool found = false;
};

} // namespace cuatlas

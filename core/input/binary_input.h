#pragma once

#include "core/job/job.h"

namespace cuatlas {

constexpr const char* notEnoughMemory = "there is not enough memory to read it";

struct InputFile {
    std::string path;
    /// What its modules are called.
    std::string name;
    /// Found in a folder, where a file without device code is no fault.
    bool found = false;
};

/// Maps cubins, fatbins, objects, archives, libraries, executables and Python wheels.
Snapshot mapBinaries(Job& job, const std::vector<InputFile>& files);

} // namespace cuatlas

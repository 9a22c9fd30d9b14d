#pragma once

#include "core/input/input_file.h"
#include "core/job/job.h"

// The caches of compilers that run with the program: Triton, also under torch.compile, and CuPy.

namespace cuatlas {

/// Whether a folder is one, or a part of one. Such a folder can hold sources and is still no project.
bool isJitCache(const std::string& folder);

/// Triton's variants in it that have their figures and no cubin.
std::vector<Unread> lostVariantsIn(const std::string& folder);

/// Where `file` is a cubin of such a cache, names its module, and adds the launch that Triton has recorded.
void addJitFacts(const InputFile& file, Snapshot& itsMap);

} // namespace cuatlas

#pragma once

#include "core/build/project.h"
#include "core/job/job.h"
#include "core/source/compiled_code.h"

namespace cuatlas {

/// One device link for one architecture. `compiled` has the group's units by their index, each with what its host
/// code uses. The module is nvlink's own where there is a toolkit and the link succeeds, and predicted otherwise.
Snapshot mapDeviceLink(Job& job, const LinkGroup& group, Arch arch, const std::optional<Toolkit>& toolkit,
                       const std::map<std::size_t, const CompiledCode*>& compiled);

} // namespace cuatlas

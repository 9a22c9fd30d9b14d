#pragma once

#include "core/build/project.h"
#include "core/job/job.h"

namespace cuatlas {

/// Compiles a project's device code and links what its build links. `built` is the map of `Project::built`.
/// `builtArchs` are the architectures of the objects in a link that has no unit of its own. `early`, if set, gets the
/// map of `Request::firstArch` ahead of the rest.
Snapshot mapProject(Job& job, Project project, const Snapshot& built, std::vector<Arch> builtArchs,
                    const std::function<void(Snapshot)>& early);

} // namespace cuatlas

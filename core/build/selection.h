#pragma once

#include "core/build/build_context.h"

// From what the user opened to the compiles that it stands for, with its project's flags where it has a project.

namespace cuatlas {

/// A project, a part of one, several, or loose sources. Empty where it is none of these. Throws InputError.
std::optional<Project> projectOfFolder(const BuildContext& context, const std::string& folder);

/// The sources that were named one by one, and what those are linked with. Throws InputError.
Project projectOfSources(const BuildContext& context, const std::vector<NamedFile>& sources);

/// Whether opening this file or folder would run a project's build files.
bool leadsToBuildScripts(const std::string& path);

} // namespace cuatlas

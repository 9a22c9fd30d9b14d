#pragma once

#include "core/build/build_answer.h"
#include "core/build/folder.h"
#include "core/build/project.h"
#include "core/compiler/cache.h"
#include "core/model/settings.h"
#include "core/system/process.h"

#include <functional>
#include <stop_token>

namespace cuatlas {

struct BuildContext {
    BuildSettings settings;
    Cache& cache;
    std::stop_token stop;
    /// Receives each command that runs.
    std::vector<CommandRecord>& commands;
    /// Tells the user a sentence at once.
    std::function<void(const std::string&)> notice;
    /// Set for the build's scripts, on top of our own.
    Environment environment;
};

/// The project that an answer describes. Where that may not be all of it, the survey's other sources are listed as not
/// seen, and otherwise as not built. `name` is the build's, for the user.
Project projectFromAnswer(const BuildAnswer& answer, const FolderSurvey& survey, const std::string& name);

/// Lists each of `sources`, or else the build's `name`, as not seen for that reason.
void addNotSeen(Project& project, const Words& sources, const std::string& name, const std::string& reason,
                const std::string& output = {});

/// For a build tool that is only asked a question.
ProcessResult runWithoutWrites(const BuildContext& context, Words arguments, const std::string& directory);

} // namespace cuatlas

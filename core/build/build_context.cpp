#include "core/build/build_context.h"

#include "core/build/command_reader.h"

#include <QTemporaryDir>

namespace cuatlas {

Project projectFromAnswer(const BuildAnswer& answer, const FolderSurvey& survey, const std::string& name)
{
    using Extent = BuildAnswer::Extent;
    Project project = projectFromCommands(answer.commands, survey.root);
    project.commandsWereSeen = answer.ranRecipes;
    project.notes = answer.notes;
    project.choices.options = answer.options;
    if (answer.allTargets)
        project.choices.targets = *answer.allTargets;
    project.dependencies = project.dependencies + pathsToWatch(answer.inputs);

    const Words others = project.withoutUnit(survey.sources);
    // A step that failed has cost nothing where each source and link was seen all the same.
    const bool sawAll = answer.extent == Extent::Whole || (answer.extent == Extent::CutShort && others.empty() &&
                                                           !project.units.empty() && !project.lacksLinks());
    if (answer.extent == Extent::None)
        project.unread.push_back({name, answer.reason, Unread::Cause::BuildFailed, answer.output});
    else if (!sawAll)
        addNotSeen(project, others, name, answer.reason, answer.output);
    else
        for (const std::string& source : others)
            project.coverage.notBuilt.push_back(nameWithin(survey.root, source));
    return project;
}

void addNotSeen(Project& project, const Words& sources, const std::string& name, const std::string& reason,
                const std::string& output)
{
    const std::size_t first = project.unread.size();
    for (const std::string& source : sources)
        project.unread.push_back({nameWithin(project.root, source), reason, Unread::Cause::NotSeen});
    if (sources.empty())
        project.unread.push_back({name, reason, Unread::Cause::NotSeen});
    project.unread[first].output = output;
    project.coverage.sources += sources.size();
}

/// For a look at the user's own folder.
ProcessResult runWithoutWrites(const BuildContext& context, Words arguments, const std::string& directory)
{
    const auto scratch = Cache::scratchFolder();
    return runProcess(
        {.arguments = std::move(arguments), .directory = directory, .writableFolders = {scratch->path().toStdString()}},
        context.stop);
}

} // namespace cuatlas

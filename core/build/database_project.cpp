#include "core/build/database_project.h"

#include "core/base/text.h"
#include "core/build/build_files.h"
#include "core/build/cached_scripts.h"
#include "core/build/command_reader.h"
#include "core/build/plain_commands.h"
#include "core/system/text_file.h"

#include <algorithm>
#include <filesystem>

namespace cuatlas {
namespace {

void watchWrappers(ScriptRun& run, std::vector<ShellCommand> plain, const std::vector<ShellCommand>& wrapped,
                   const std::string& root)
{
    if (run.mayRunRecipes()) {
        const std::string real = root + "/";
        const std::string copy = run.mirrored(real);
        std::string script = "status=0\n";
        for (const ShellCommand& command : wrapped) {
            Words words = command.words;
            for (std::string& word : words)
                word = replaced(std::move(word), real, copy);
            const std::string directory = shellQuoted(run.mirrored(command.directory));
            script.append("(mkdir -p ").append(directory).append(" && cd ").append(directory).append(" && ");
            script.append(CommandRecord{words}.commandLine()).append(") || status=1\n");
        }
        writeFile(run.buildFolder() + ".sh", script + "exit $status\n");
        run.watch({"sh", run.buildFolder() + ".sh"});
    }
    std::ranges::move(plain, std::back_inserter(run.answer.commands));
}

} // namespace

Project loadDatabaseProject(const BuildContext& context, const FolderSurvey& survey)
{
    std::vector<ShellCommand> plain = readCompileCommands(survey.compileCommands);
    const auto firstWrapped = std::stable_partition(plain.begin(), plain.end(), [&](const ShellCommand& command) {
        // Whatever starts it, this one names its compiler.
        return arePlainCommands({command}, survey.root) ||
               std::ranges::any_of(command.words.begin() + 1, command.words.end(),
                                   [](const std::filesystem::path& word) { return word.filename() == "nvcc"; });
    });
    const std::vector<ShellCommand> wrapped(firstWrapped, plain.end());
    plain.resize(plain.size() - wrapped.size());

    FolderSurvey alone = survey;
    alone.builds.clear();
    Project project;
    if (wrapped.empty()) {
        project = projectFromAnswer({.commands = plain}, alone, "compile_commands.json");
        chooseTargets(project, context.settings.targets);
    } else {
        project = runBuildScripts(context, findToolkit(context.settings.toolkit), alone,
                                  {contentsIfAny(survey.compileCommands)},
                                  [&](ScriptRun& run) { watchWrappers(run, plain, wrapped, survey.root); });
    }
    project.dependencies = project.dependencies + Words{survey.compileCommands} + survey.folders + survey.scripts;
    return project;
}

bool standsForBuild(const BuildContext& context, const FolderSurvey& survey)
{
    const BuildSettings& settings = context.settings;
    if (survey.compileCommands.empty() || !survey.buildFolder.empty() || !settings.variables.empty() ||
        !settings.targets.empty() || !settings.preset.empty() || !settings.configuration.empty())
        return false;
    std::error_code ignored;
    const auto written = std::filesystem::last_write_time(survey.compileCommands, ignored);
    if (std::ranges::any_of(survey.scripts, [&](const std::string& script) {
            return std::filesystem::last_write_time(script, ignored) > written;
        }))
        return false;
    // It may be of another machine, or of a part of the build; and it never lists links.
    const std::vector<ShellCommand> commands = readCompileCommands(survey.compileCommands);
    const Project project = projectFromCommands(commands, survey.root);
    const auto isHere = [&](const CompileUnit& unit) {
        return std::filesystem::exists(unit.path, ignored) && std::filesystem::exists(unit.command.directory, ignored);
    };
    return !project.units.empty() && std::ranges::all_of(project.units, isHere) && !project.lacksLinks() &&
           project.withoutUnit(survey.sources).empty() && arePlainCommands(commands, survey.root);
}

} // namespace cuatlas

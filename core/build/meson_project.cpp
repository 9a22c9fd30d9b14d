#include "core/build/meson_project.h"

#include "core/build/build_files.h"
#include "core/build/cached_scripts.h"
#include "core/build/goals.h"
#include "core/build/plain_commands.h"

#include <filesystem>

namespace cuatlas {
namespace {

void setUpMeson(ScriptRun& run, const std::string& buildName, const Words& options, const Words& targets)
{
    // Meson names sources from its build folder, and an assert keeps that spelling, so ours lies where the user's
    // would.
    const std::string build = run.mirroredTop() + "/" + buildName;
    if (std::error_code ignored; std::filesystem::is_symlink(build, ignored))
        std::filesystem::remove(build, ignored);
    const ProcessResult setUp = run.ask(Words{"meson", "setup"} + options + Words{build, run.mirroredTop()});
    if (run.lacks(setUp, "meson"))
        return;
    if (!setUp.succeeded())
        return run.fail("Meson could not set it up. Fix the error that Meson gives; --set NAME=VALUE sets an option, "
                        "as does the window's Settings",
                        setUp.output);
    run.answer.options = readMesonOptions(build);
    const ProcessResult listed = run.ask(Words{"ninja", "-C", build, "-t", "commands"} + targets);
    if (!listed.succeeded())
        return run.fail("ninja " + listed.failure() + ". Name a target as ninja does, by its file", listed.output);
    run.answer.commands = parseCommandListing(listed.output, build);
    if (!isPlainListing(listed.output, build, run.mirroredTop()) && !refusesGoals(run, targets) && run.mayRunRecipes())
        run.watch(Words{"ninja", "-C", build, "-k", "0"} + targets);
}

} // namespace

Project loadMesonProject(const BuildContext& context, const FolderSurvey& survey)
{
    const BuildSettings& settings = context.settings;
    Words options = readMesonSettings(survey.buildFolder);
    if (!settings.configuration.empty())
        options.push_back("-Dbuildtype=" + QString::fromStdString(settings.configuration).toLower().toStdString());
    for (const std::string& variable : settings.variables)
        options.push_back("-D" + variable);
    const std::filesystem::path own = survey.buildFolder;
    const std::string buildName = own.parent_path() == survey.builds.front().folder() ? own.filename() : "build";
    Project project =
        runBuildScripts(context, findToolkit(settings.toolkit), survey, options + settings.targets + Words{buildName},
                        [&](ScriptRun& run) { setUpMeson(run, buildName, options, settings.targets); });
    if (!survey.buildFolder.empty())
        project.dependencies.push_back(survey.buildFolder + "/meson-private/cmd_line.txt");
    return project;
}

} // namespace cuatlas

#include "core/build/cmake_project.h"

#include "core/base/input_error.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/build/build_records.h"
#include "core/build/cached_scripts.h"
#include "core/build/cmake_settings.h"
#include "core/build/command_reader.h"
#include "core/build/file_kinds.h"
#include "core/build/goals.h"
#include "core/build/plain_commands.h"
#include "core/system/text_file.h"

#include <QTemporaryDir>

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace cuatlas {
namespace {

namespace fs = std::filesystem;

bool isThere(const std::string& path)
{
    std::error_code ignored;
    return fs::exists(path, ignored);
}

std::ptrdiff_t cudaCommandsIn(const std::vector<ShellCommand>& commands)
{
    return std::ranges::count_if(commands, isCudaCommand);
}

/// What a configured folder would run. Both generators have that ready, and neither way of asking writes anything.
BuildAnswer listCommands(const BuildContext& context, const std::string& build, const std::string& project)
{
    CMakeCache cache = readCMakeCache(build);
    const std::string configuration = configurationOf(cache, context.settings.configuration);
    BuildAnswer answer{.options = readCMakeOptions(build)};
    // These include the targets that a plain build leaves out. With several configurations they are those of all.
    if (const std::string database = build + "/compile_commands.json"; configuration.empty())
        answer.commands = isThere(database) ? readCompileCommands(database) : compilesIn(context, build);
    std::string listing;
    bool hasCustomCompiles = false;
    if (usesNinja(build)) {
        const std::string file = configuration.empty() ? "build.ninja" : "build-" + configuration + ".ninja";
        if (!isThere(build + "/" + file))
            throw InputError(fmt::format("it has no configuration called {}; it has {}", configuration,
                                         replaced(cache["CMAKE_CONFIGURATION_TYPES"].value, ";", ", ")));
        const std::string ninja = cache["CMAKE_MAKE_PROGRAM"].value;
        const ProcessResult listed = runWithoutWrites(context, {ninja, "-f", file, "-t", "commands"}, build);
        if (!listed.succeeded())
            throw InputError(ninja + " " + listed.failure());
        listing = listed.output;
        answer.commands = withOtherOutputs(std::move(answer.commands), parseCommandListing(listing, build));
    } else {
        listing = readCMakeRecipes(build);
        hasCustomCompiles = cudaCommandsIn(parseCommandListing(listing, build)) > cudaCommandsIn(answer.commands);
        std::ranges::move(readCMakeLinkScripts(build), std::back_inserter(answer.commands));
    }
    if (hasCustomCompiles || !isPlainListing(listing, build, project) || !arePlainCommands(answer.commands, project))
        answer.extent = BuildAnswer::Extent::Unrun;
    if (!configuration.empty())
        answer.notes.push_back(fmt::format("This is the configuration {}. Choose another with --config or in the "
                                           "project settings.",
                                           configuration));
    return answer;
}

/// A build runs this script first, and it touches a file where a glob finds other files than it did.
bool globsAreCurrent(const BuildContext& context, const std::string& build)
{
    const std::string script = contentsIfAny(build + "/CMakeFiles/VerifyGlobs.cmake");
    if (script.empty())
        return true;
    const auto scratch = Cache::scratchFolder();
    const std::string copy = scratch->filePath("globs.cmake").toStdString();
    writeFile(copy, replaced(script, "file(TOUCH_NOCREATE ", "message(FATAL_ERROR "));
    return runWithoutWrites(context, {"cmake", "-P", copy}, build).succeeded();
}

/// Empty unless the user's build folder says all that the project's build files and our settings say.
std::optional<Project> fromUsersFolder(const BuildContext& context, const FolderSurvey& survey)
try {
    const BuildSettings& settings = context.settings;
    const std::string& build = survey.buildFolder;
    if (!isThere(build + "/CMakeCache.txt") ||
        (!survey.compileCommands.empty() && !isWithin(survey.compileCommands, build)) || !settings.preset.empty() ||
        !settings.variables.empty() || !settings.toolkit.empty() ||
        settings.configuration !=
            (settings.configuration.empty() ? "" : configurationOf(readCMakeCache(build), settings.configuration)))
        return std::nullopt;
    // CMake leaves an unchanged compile_commands.json alone, and touches this file whenever it has generated.
    std::error_code ignored;
    const auto generated = std::max(fs::last_write_time(build + "/CMakeFiles/cmake.check_cache", ignored),
                                    fs::last_write_time(survey.compileCommands, ignored));
    const Words inputs = readCMakeInputs(build) + Words{build + "/CMakeCache.txt"};
    const auto isNewer = [&](const std::string& input) {
        return (!isWithin(input, build) || input == inputs.back()) &&
               (!isThere(input) || fs::last_write_time(input, ignored) > generated);
    };
    if (std::ranges::any_of(inputs, isNewer) || !globsAreCurrent(context, build))
        return std::nullopt;
    const BuildAnswer answer = listCommands(context, build, survey.root);
    if (answer.extent != BuildAnswer::Extent::Whole)
        return std::nullopt;
    Project project = projectFromAnswer(answer, survey, "CMakeLists.txt");
    project.dependencies = project.dependencies + inputs + Words{build + "/compile_commands.json"} + survey.folders;
    chooseTargets(project, settings.targets);
    return project;
} catch (const InputError&) {
    return std::nullopt;
}

/// Response files are read while the mirror's paths in them can still be turned into the real ones.
void rewriteResponseFiles(const ScriptRun& run)
{
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(run.buildFolder(), ignored))
        if (entry.path().extension() == ".rsp")
            writeFile(entry.path(), run.realPaths(contentsIfAny(entry.path())));
}

void noteUnusedVariables(ScriptRun& run, const BuildSettings& settings, std::string_view output)
{
    const Words unused = splitWords(after(output, "variables were not used by the project:", "\n--"));
    for (const std::string& variable : settings.variables)
        if (const std::string name = variable.substr(0, variable.find_first_of(":="));
            std::ranges::count(unused, name) > 0)
            run.answer.notes.push_back(fmt::format("CMake says that the project does not use the variable {}.", name));
}

void watchCMakeBuild(ScriptRun& run, const BuildContext& context)
{
    const std::vector<ShellCommand> listed = run.answer.commands;
    const std::string build = run.buildFolder();
    Words arguments{"cmake", "--build", build, "--parallel", std::to_string(usableCores())};
    if (const std::string chosen = configurationOf(readCMakeCache(build), context.settings.configuration);
        !chosen.empty())
        arguments = arguments + Words{"--config", chosen};
    if (const Words& targets = context.settings.targets; !targets.empty())
        arguments = arguments + Words{"--target"} + targets;
    run.answer.extent = BuildAnswer::Extent::Whole;
    run.watch(arguments + (usesNinja(build) ? Words{"--", "-k", "0"} : Words{"--", "-k"}));
    if (context.settings.targets.empty())
        run.answer.commands = withOtherOutputs(std::move(run.answer.commands), listed);
    else
        run.answer.allTargets = projectFromCommands(listed, build).choices.targets;
}

void configure(ScriptRun& run, const BuildContext& context, const Words& settings)
{
    const std::string build = run.buildFolder();
    const ProcessResult configured = run.ask(Words{"cmake", "-S", run.mirroredTop(), "-B", build} + settings);
    if (run.lacks(configured, "cmake"))
        return;
    if (!configured.succeeded()) {
        run.answer.options =
            isThere(build + "/CMakeCache.txt") ? readCMakeOptions(build) : std::vector<ProjectOption>();
        return run.fail("CMake could not configure it. Fix the error that CMake gives; --set NAME=VALUE sets a "
                        "variable, as does the window's Settings",
                        configured.output);
    }
    run.answer = listCommands(context, build, run.mirroredTop());
    noteUnusedVariables(run, context.settings, configured.output);
    if (run.answer.extent == BuildAnswer::Extent::Unrun && !refusesGoals(run, context.settings.targets) &&
        run.mayRunRecipes())
        watchCMakeBuild(run, context);
    rewriteResponseFiles(run);
}

Words listPresets(const BuildContext& context, const std::string& folder)
{
    if (!isThere(folder + "/CMakePresets.json") && !isThere(folder + "/CMakeUserPresets.json"))
        return {};
    return parsePresetListing(runWithoutWrites(context, {"cmake", "--list-presets"}, folder).output);
}

Words chosenSettings(const BuildSettings& chosen, const Toolkit& toolkit)
{
    Words settings{"-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"};
    if (!chosen.toolkit.empty())
        settings = settings + Words{"-DCMAKE_CUDA_COMPILER=" + toolkit.nvcc, "-DCUDAToolkit_ROOT=" + toolkit.folder,
                                    "-DCUDA_TOOLKIT_ROOT_DIR=" + toolkit.folder};
    if (!chosen.configuration.empty())
        settings.push_back("-DCMAKE_BUILD_TYPE=" + chosen.configuration);
    for (const std::string& variable : chosen.variables)
        settings.push_back("-D" + variable);
    return settings;
}

Project configureInCache(const BuildContext& context, const FolderSurvey& survey, const Words& presets)
{
    const BuildSettings& chosen = context.settings;
    std::string preset = chosen.preset;
    const bool inherits = preset.empty() && isThere(survey.buildFolder + "/CMakeCache.txt");
    CMakeCache cache = inherits ? readCMakeCache(survey.buildFolder) : CMakeCache();
    if (preset.empty() && !inherits && !presets.empty())
        preset = std::ranges::find(presets, "default") != presets.end() ? "default" : presets.front();

    const std::string compiler = cache.contains("CMAKE_CUDA_COMPILER") ? cache["CMAKE_CUDA_COMPILER"].value : "";
    const Toolkit toolkit = findToolkit(chosen.toolkit, contains(compiler, "clang") ? "" : compiler);
    const auto settingsFor = [&](const std::string& build) {
        Words settings;
        if (inherits)
            settings =
                inheritedSettings(cache, survey.buildFolder, build, !chosen.toolkit.empty()) +
                Words{"-G", cache.contains("CMAKE_GENERATOR") ? cache.at("CMAKE_GENERATOR").value : "Unix Makefiles"};
        if (!preset.empty())
            settings.push_back("--preset=" + preset);
        // A preset's generator is most often Ninja, which the map can do without.
        if (!inherits && findProgram("ninja").empty())
            settings = settings + Words{"-G", "Unix Makefiles", "-DCMAKE_MAKE_PROGRAM=make"};
        return settings + chosenSettings(chosen, toolkit);
    };
    Project project = runBuildScripts(context, toolkit, survey, settingsFor({}) + chosen.targets,
                                      [&](ScriptRun& run) { configure(run, context, settingsFor(run.buildFolder())); });
    if (inherits)
        project.dependencies.push_back(survey.buildFolder + "/CMakeCache.txt");
    if (!preset.empty() && chosen.preset.empty())
        project.notes.push_back(fmt::format("Configured with the preset \"{}\". Choose another with --preset or in the "
                                            "project settings.",
                                            preset));
    return project;
}

} // namespace

Project loadCMakeProject(const BuildContext& context, const FolderSurvey& survey)
{
    const Words presets = listPresets(context, survey.builds.front().folder());
    std::optional<Project> project = fromUsersFolder(context, survey);
    if (!project)
        project = configureInCache(context, survey, presets);
    project->choices.presets = presets;
    return std::move(*project);
}

} // namespace cuatlas

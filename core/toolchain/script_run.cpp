#include "core/toolchain/script_run.h"

#include "core/model/text.h"
#include "core/project/build_files.h"
#include "core/toolchain/mirror.h"

#include <QLockFile>

#include <fmt/core.h>

#include <filesystem>

namespace cuatlas {
namespace {

namespace fs = std::filesystem;

const std::string commandsFile = "commands";
const std::string reasonFile = "reason";
const std::string outputFile = "output";

std::string mirrorHome(const std::string& home)
{
    return home + "/mirror";
}

bool holdsFiles(const std::string& folder)
{
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder, ignored))
        if (entry.is_regular_file(ignored))
            return true;
    return false;
}

/// Sources are compiled where they really are. What the scripts generated is only in the mirror, and what a build
/// generates is only in the user's own build folder.
void findGeneratedFiles(CompileUnit& unit, const std::string& home, const std::string& usersBuildFolder)
{
    const std::string mirror = mirrorHome(home);
    const std::string build = home + "/build";
    NvccCommand& command = unit.command;
    Words searched{fs::path(unit.path).parent_path()};
    for (const std::string& folder : command.includeFolders)
        searched.push_back(resolvedPath(command.directory, folder));
    for (const std::string& folder : searched) {
        if (folder.starts_with(build) && !usersBuildFolder.empty())
            command.read({"-I" + usersBuildFolder + folder.substr(build.size())});
        else if (const std::string mirrored = mirror + folder; holdsFiles(mirrored))
            command.read({"-I" + mirrored});
    }
    std::error_code ignored;
    if (!fs::exists(command.directory, ignored))
        command.directory.insert(0, mirror);
    if (!fs::exists(unit.path, ignored) && fs::exists(mirror + unit.path, ignored))
        command.inputs = {unit.path = mirror + unit.path};
    if (unit.path.starts_with(build))
        unit.name = "generated" + unit.path.substr(build.size());
}

/// A second copy of cuatlas may be at work on the same project.
void lock(QLockFile& file, const std::stop_token& stop)
{
    file.setStaleLockTime(0);
    while (!file.tryLock(50))
        if (stop.stop_requested() || file.error() != QLockFile::LockFailedError)
            Cache::refuse("its lock file cannot be made");
}

/// Differs once a file that the scripts generated has been changed or lost.
std::string stateOf(const std::string& home, const std::string& stampPath)
{
    std::size_t state = 0;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(home, error), end; !error && entry != end; entry.increment(error))
        if (std::error_code ignored; entry->path() != stampPath && fs::is_regular_file(entry->symlink_status(ignored)))
            state += std::hash<std::string>()(fmt::format("{} {} {}", entry->path().string(), entry->file_size(ignored),
                                                          entry->last_write_time(ignored).time_since_epoch().count()));
    return std::to_string(state);
}

} // namespace

ScriptRun::ScriptRun(const BuildContext& context, const Toolkit& toolkit, const std::string& project, std::string home)
    : m_context(context), m_toolkit(toolkit), m_project(project), m_home(std::move(home))
{
}

std::string ScriptRun::mirroredProject() const
{
    return mirrorHome(m_home) + m_project;
}

std::string ScriptRun::realPaths(std::string text) const
{
    return unmirrored(std::move(text), mirrorHome(m_home));
}

ProcessResult ScriptRun::run(Words arguments)
{
    ProcessRequest request{
        .arguments = std::move(arguments),
        .directory = mirroredProject(),
        .environment = {{"PATH", fs::path(m_toolkit.nvcc).parent_path().string() + ":" + qgetenv("PATH").toStdString()},
                        {"PWD", mirroredProject()},
                        {"CUDACXX", m_toolkit.nvcc},
                        {"TMPDIR", m_home},
                        {"CCACHE_DISABLE", "1"},
                        {"GIT_OPTIONAL_LOCKS", "0"},
                        // make's messages are read, so they must be in English.
                        {"LANGUAGE", "en"},
                        {"MAKEFLAGS", ""}},
        .timeout = toolTimeout(std::chrono::minutes(10)),
        .writableFolders = {m_home}};
    if (!m_project.starts_with("/tmp"))
        request.writableFolders.emplace_back("/tmp");
    ProcessResult ran = runProcess(request, m_context.stop);
    result.commands.push_back(recordOf(request, ran));
    Cache::requireRoom(m_home, ran.succeeded() ? "" : ran.output);
    return ran;
}

void ScriptRun::addCommands(const std::vector<ShellCommand>& commands)
{
    for (const ShellCommand& command : commands)
        result.files[commandsFile] += realPaths("cd " + shellQuoted(command.directory) + " && " +
                                                CommandRecord{command.words}.commandLine() + "\n");
}

void ScriptRun::addDependency(const std::string& mirroredPath)
{
    const std::string path = realPaths(resolvedPath(mirroredProject(), mirroredPath));
    if (!path.starts_with(m_home))
        result.dependencies.push_back(path);
}

void ScriptRun::fail(const std::string& reason, const std::string& output)
{
    result.files[reasonFile] = reason;
    result.files[outputFile] = realPaths(output);
}

Project runBuildScripts(const BuildContext& context, const Toolkit& toolkit, const std::string& folder,
                        const FolderSurvey& survey, Words key, const std::function<void(ScriptRun&)>& script)
{
    key.insert(key.end(), {folder, toolkit.identity});
    const std::string home = Cache::folder() + "/projects/" + Cache::keyOf(key).substr(0, 16);
    QDir().mkpath(QString::fromStdString(home));
    QLockFile lockFile(QString::fromStdString(home + ".lock"));
    lock(lockFile, context.stop);

    // A script can pick its sources by a wildcard. And the folder must hold what this very run generated.
    key.insert(key.end(), survey.sources.begin(), survey.sources.end());
    const std::string stampPath = home + "/stamp";
    const auto stampOf = [&](const StepResult& made) {
        return Cache::keyOf({made.file(commandsFile), made.file("time"), stateOf(home, stampPath)});
    };
    std::optional<StepResult> result = context.cache.find(Cache::keyOf(key));
    if (!result || contentsIfAny(stampPath) != stampOf(*result)) {
        std::error_code ignored;
        fs::remove_all(home, ignored);
        ScriptRun run(context, toolkit, folder, home);
        const Mirror mirror(folder, mirrorHome(home), context.stop);
        script(run);
        result = std::move(run.result);
        result->files["time"] = std::to_string(std::chrono::system_clock::now().time_since_epoch().count());
        if (result->file(reasonFile).empty() && !context.stop.stop_requested())
            context.cache.store(Cache::keyOf(key), *result);
        else
            std::ranges::move(context.cache.lastDependencies(Cache::keyOf(key)),
                              std::back_inserter(result->dependencies));
    }
    writeFile(stampPath, stampOf(*result));
    std::ranges::move(result->commands, std::back_inserter(context.commands));

    Project project = projectFromCommands(parseCommandListing(result->file(commandsFile), folder), folder);
    for (CompileUnit& unit : project.units)
        findGeneratedFiles(unit, home, survey.buildFolder);
    std::ranges::move(result->dependencies, std::back_inserter(project.dependencies));
    if (!result->file(reasonFile).empty())
        project.unread.push_back(
            {folder, result->file(reasonFile), Unread::Cause::BuildFailed, result->file(outputFile)});
    return project;
}

} // namespace cuatlas

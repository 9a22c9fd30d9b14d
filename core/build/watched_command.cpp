#include "core/build/watched_command.h"

#include "core/base/input_error.h"
#include "core/base/text.h"
#include "core/build/command_reader.h"
#include "core/build/file_kinds.h"
#include "core/build/recording.h"
#include "core/build/up_to_date.h"

#include <QTemporaryDir>

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace cuatlas {
namespace {

namespace fs = std::filesystem;
using preload::RecordKind;

bool isCacheCall(const ShellCommand& command)
{
    return command.words.front().ends_with("cache");
}

/// A cache that had no result has started the compiler, whose own command says more.
std::vector<ShellCommand> withoutCacheMisses(std::vector<ShellCommand> commands)
{
    std::set<std::string> compiled;
    for (const ShellCommand& command : commands)
        for (std::string& output : isCacheCall(command) ? Words() : outputsOf(command))
            compiled.insert(std::move(output));
    std::erase_if(commands, [&](const ShellCommand& command) {
        return isCacheCall(command) && std::ranges::all_of(outputsOf(command), [&](const std::string& output) {
                   return compiled.contains(output);
               });
    });
    return commands;
}

/// Takes out the compiles that a cache served, and gives their objects by source.
std::multimap<std::string, std::string> takeServed(std::vector<ShellCommand>& commands)
{
    std::multimap<std::string, std::string> served;
    std::erase_if(commands, [&](const ShellCommand& command) {
        const std::vector<CompileUnit> units =
            isCacheCall(command) ? projectFromCommands({command}, "/").units : std::vector<CompileUnit>();
        const bool isServed = units.size() == 1 && isElfFile(units.front().object);
        if (isServed)
            served.emplace(units.front().path, units.front().object);
        return isServed;
    });
    return served;
}

/// Without a walk of all that may lie around a command that was not run in a project.
FolderSurvey surveyIfPossible(const std::string& root)
try {
    return root == "/" || root == QDir::homePath().toStdString() ? FolderSurvey{root} : surveyFolder(root);
} catch (const InputError&) {
    return {root};
}

} // namespace

WatchedCommand::WatchedCommand(Words words, const std::string& directory)
    : m_command{directory, std::move(words)}, m_folder(Cache::scratchFolder()),
      m_trace(m_folder->path().toStdString(), {preload::Mode::Observe}), m_root(directory)
{
    if (!m_trace.isWatching())
        throw InputError(whyNotWatching);
}

WatchedCommand::~WatchedCommand() = default;

ProcessRequest WatchedCommand::request() const
{
    ProcessRequest request{.arguments = m_command.words, .directory = m_command.directory};
    m_trace.follow(request);
    return request;
}

void WatchedCommand::finish(bool succeeded)
{
    m_journal = m_trace.journal();
    // `make | tee log` succeeds whatever make does.
    m_succeeded = succeeded && m_journal.pathsOf(RecordKind::Failed).empty();
    m_journal.commands = withoutCacheMisses(std::move(m_journal.commands));
    m_root = findRoot();
}

std::string WatchedCommand::findRoot() const
{
    Words sources;
    for (const CompileUnit& unit : projectFromCommands(m_journal.commands, "/").units)
        sources.push_back(unit.path);
    std::ranges::copy_if(m_journal.pathsOf(RecordKind::Considered), std::back_inserter(sources),
                         [](const std::string& path) { return path.ends_with(".cu"); });
    const auto holdsSources = [&](const std::string& folder) {
        return std::ranges::any_of(sources, [&](const std::string& source) { return isWithin(source, folder); });
    };
    const std::string& here = m_command.directory;
    if (std::string configured = sourceFolderOf(enclosingBuildFolder(here).empty() ? here : enclosingBuildFolder(here));
        !configured.empty())
        return configured;
    if (sources.empty() || (holdsSources(here) && !buildsIn(here).empty()))
        return here;
    // As after `make -C project`: the outermost project around the first source that is not also around us.
    std::string root = holdsSources(here) ? here : fs::path(sources.front()).parent_path().string();
    for (const std::string& folder : foldersAbove(sources.front())) {
        const bool holdsAll =
            std::ranges::all_of(sources, [&](const std::string& source) { return isWithin(source, folder); });
        if (holdsAll && !buildsIn(folder).empty() && (!holdsSources(here) || isWithin(folder, here)))
            root = folder;
        if (isWithin(here, folder))
            break;
    }
    std::error_code ignored;
    return fs::exists(root, ignored) ? root : here;
}

std::vector<BuildInput> WatchedCommand::inputs(const Project& seen) const
{
    std::set<std::string> paths;
    for (const auto& [record, traced] : m_journal.paths) {
        for (const std::string& path : traced) {
            // A compile reads code again by itself, so only a script's own look into it counts.
            const bool isCompiled = isCode(path) && (record != RecordKind::Read ||
                                                     std::ranges::count(seen.units, path, &CompileUnit::path) > 0);
            const bool isOwn =
                isWithin(path, m_root) && !contains(path.substr(m_root.size()), "/.") && !contains(path, "/lib/python");
            if (record == RecordKind::Listed || isCompiled || isBuildProduct(path) || contains(path, "/CMakeFiles/") ||
                isSystemPath(path))
                continue;
            std::error_code ignored;
            if (isBuildScript(path) ? isOwn || (record == RecordKind::Read && fs::exists(path, ignored))
                                    : isOwn && !fs::is_directory(path, ignored) && !changedSince(path, m_started))
                paths.insert(path);
        }
    }
    std::vector<BuildInput> found;
    found.reserve(paths.size());
    for (const std::string& path : paths)
        found.push_back(BuildInput::asItIs(BuildInput::Kind::Text, path));
    return found;
}

bool WatchedCommand::isOnlyAPart(const FolderSurvey& survey, const std::optional<Recording>& earlier,
                                 const Project& seen, const Project& project) const
{
    const Words leftOutNow = seen.withoutUnit(survey.sources);
    if (leftOutNow.empty() || (earlier && earlier->command.words == m_command.words))
        return false;
    const Words& words = m_command.words;
    if ((survey.hasBuild() || earlier) && (isCudaCommand(m_command) || std::ranges::any_of(words, isObjectFile)))
        return true;
    if (project.coverage.notBuilt.empty() || !earlier || !whatOutdates(*earlier, survey).empty())
        return false;
    const Words leftOutThen = projectFromCommands(earlier->answer.commands, m_root).withoutUnit(survey.sources);
    return leftOutNow != leftOutThen && std::ranges::includes(leftOutNow, leftOutThen);
}

void WatchedCommand::remember(const FolderSurvey& survey, const Project& seen, bool isWhole, Project& project) const
{
    Recording recording{m_command, {.commands = m_journal.commands, .inputs = inputs(seen)}, survey.sources};
    recording.command.environment = environmentNamedIn(recording.answer.inputs);
    project.dependencies = project.dependencies + pathsToWatch(recording.answer.inputs);
    const std::optional<Recording> earlier = findRecording(m_root);
    if (isOnlyAPart(survey, earlier, seen, project)) {
        project.notes.emplace_back(
            "This command builds only a part of the project, so it is not remembered for the folder.");
        return;
    }
    // What was up to date, or was not reached, was seen the time before.
    if (!isWhole && earlier && earlier->command.words == m_command.words &&
        earlier->command.environment == recording.command.environment && whatOutdates(*earlier, survey).empty()) {
        recording.answer.commands = withOtherOutputs(recording.answer.commands, earlier->answer.commands);
        recording.answer.inputs = earlier->answer.inputs;
        isWhole = earlier->answer.extent == BuildAnswer::Extent::Whole;
    }
    if (!isWhole) {
        recording.answer.extent = BuildAnswer::Extent::Unrun;
        recording.answer.reason =
            fmt::format("the build on record {}. Run `{}` on a clean build that succeeds",
                        m_succeeded ? "found some files up to date" : "stopped early", recordingCommand(m_command));
    }
    try {
        storeRecording(m_root, recording);
    } catch (const InputError& error) {
        project.notes.push_back(fmt::format("The build is not remembered: {}.", error.what()));
    }
}

Project WatchedCommand::project() const
{
    const FolderSurvey survey = surveyIfPossible(m_root);
    std::vector<ShellCommand> commands = m_journal.commands;
    const std::multimap<std::string, std::string> served = takeServed(commands);
    const Project seen = projectFromCommands(m_journal.commands, m_root);
    const UpToDate earlier = findUpToDate(m_journal, seen, keptSteps(), m_started);

    std::vector<NamedFile> objects = earlier.objects;
    std::set<std::string> builtSources = earlier.sources;
    for (const auto& [source, object] : served) {
        objects.push_back({object, nameWithin(m_root, source)});
        builtSources.insert(source);
    }
    Project project = projectFromCommands(commands, m_root, objects);
    std::ranges::copy(earlier.programs, std::back_inserter(project.built));
    project.coverage = {builtSources.size(), builtSources.size()};
    if (!project.built.empty())
        project.notes.push_back(
            fmt::format("Spills and source lines are unknown for {} that the build did not compile again.",
                        counted(builtSources.size(), "source")));

    Words others = project.withoutUnit(survey.sources);
    std::erase_if(others, [&](const std::string& source) { return builtSources.contains(source); });
    const std::string name = CommandRecord{m_command.words}.commandLine();
    // Even a source that was seen may have a second compile to come, unless the command is that one compile.
    const bool stoppedEarly = !m_succeeded && !isCudaCommand(m_command);
    if (stoppedEarly) {
        addNotSeen(project, others, name,
                   others.empty()
                       ? "it failed, so it may have more compiles than were seen"
                       : "the build stopped before all was seen. To go on past errors, make takes -k and ninja -k 0");
    } else {
        if (!earlier.lost.empty())
            addNotSeen(project, earlier.lost, name,
                       "it was up to date, and what was built from it was not found. Run the command on a clean build");
        for (const std::string& source : others)
            if (std::ranges::count(earlier.lost, source) == 0)
                project.coverage.notBuilt.push_back(nameWithin(m_root, source));
    }
    if (seen.units.empty() && earlier.isEmpty())
        return {.root = m_root,
                .unread = {{name, "it started no CUDA compile, and looked at nothing built from one",
                            Unread::Cause::NotSeen}}};
    remember(survey, seen, !stoppedEarly && earlier.isEmpty(), project);
    return project;
}

} // namespace cuatlas

#include "core/build/cached_scripts.h"

#include "core/build/file_kinds.h"

#include <QLockFile>

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace cuatlas {
namespace {

namespace fs = std::filesystem;
using Extent = BuildAnswer::Extent;

const std::string answerFile = "answer";
const std::string stateFile = "state";

/// A second copy of cuatlas may be at work on the same project.
void lock(QLockFile& file, const std::stop_token& stop)
{
    file.setStaleLockTime(0);
    while (!file.tryLock(50))
        if (stop.stop_requested() || file.error() != QLockFile::LockFailedError)
            Cache::refuse("its lock file cannot be made");
}

/// Differs once a file that the scripts generated has been changed or lost, and is 0 where there is none.
std::size_t stateOf(const std::string& folder)
{
    std::size_t state = 0;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error))
        if (std::error_code ignored; fs::is_regular_file(entry->symlink_status(ignored)))
            state += std::hash<std::string>()(fmt::format("{} {} {}", entry->path().string(), entry->file_size(ignored),
                                                          entry->last_write_time(ignored).time_since_epoch().count()));
    return state;
}

/// Sources are compiled where they really are, and see what the scripts generated in the mirror through an overlay.
void useGeneratedFiles(Project& project, const std::string& home)
{
    const std::string mirror = mirrorHome(home);
    const std::string build = ownBuildFolder(home);
    const bool hasGenerated = stateOf(mirror) != 0;
    std::error_code ignored;
    for (CompileUnit& unit : project.units) {
        CudaCommand& command = unit.command;
        if (hasGenerated || !fs::exists(command.directory, ignored))
            command.overlays = {mirror};
        if (!fs::exists(command.directory, ignored))
            command.directory.insert(0, mirror);
        if (isWithin(unit.path, build))
            unit.name = "generated" + unit.path.substr(build.size());
        if (!fs::exists(unit.path, ignored) && fs::exists(mirror + unit.path, ignored))
            unit.path.insert(0, mirror);
    }
    for (LinkGroup& link : project.links) {
        const std::string output = resolvedPath(project.root, link.name);
        if (link.target.empty() && isWithin(output, build))
            link.name = nameWithin(build, output);
    }
}

std::string whyUnrun(const BuildSettings& settings)
{
    constexpr const char* need = "only a run of its recipes shows all that its build compiles";
    if (settings.consent == BuildConsent::Ask)
        return need;
    const char* hindrance =
        settings.consent == BuildConsent::IfFenced ? "this kernel cannot fence their writes in" : "that is not allowed";
    return fmt::format("{}, and {}. Allow it with --build or in the window's Settings", need, hindrance);
}

bool stillHolds(const BuildAnswer& answer, const BuildSettings& settings)
{
    const bool needsRecipes = answer.ranRecipes || answer.extent == Extent::Unrun;
    return (!needsRecipes || answer.ranRecipes == consentsToRecipes(settings)) &&
           std::ranges::none_of(answer.inputs, &BuildInput::hasChanged);
}

} // namespace

Project runBuildScripts(const BuildContext& context, const Toolkit& toolkit, const FolderSurvey& survey, Words key,
                        const std::function<void(ScriptRun&)>& script)
{
    const std::string top = survey.builds.empty() ? survey.compileCommands : survey.builds.front().path;
    key.insert(key.end(), {survey.root, top, toolkit.identity, context.settings.toolkit});
    const std::string home = Cache::folder() + "/projects/" + Cache::keyOf(key).substr(0, 16);
    QDir().mkpath(QString::fromStdString(home));
    QLockFile lockFile(QString::fromStdString(home + ".lock"));
    lock(lockFile, context.stop);

    for (const Environment& environment : {lastingEnvironment(), context.environment})
        for (const auto& [name, value] : environment)
            key.insert(key.end(), {name, value});
    StepResult stored = context.cache.find(Cache::keyOf(key)).value_or(StepResult());
    std::optional<BuildAnswer> answer = decodedAnswer(stored.file(answerFile));
    // The folder must hold what that very run generated.
    if (!answer || !stillHolds(*answer, context.settings) || stored.file(stateFile) != std::to_string(stateOf(home))) {
        using preload::Mode;
        bool isLasting = false;
        for (const Mode mode : {Mode::SkipAll, Mode::SkipCuda, Mode::SkipNone}) {
            std::error_code ignored;
            fs::remove_all(home, ignored);
            ScriptRun run(context, toolkit, survey, home, mode);
            script(run);
            run.finish();
            answer = run.answer;
            stored.commands = run.records();
            isLasting = answer->extent != Extent::None && !run.hasUnknownInputs();
            if (!run.needsMoreBuilt())
                break;
        }
        stored.files = {{answerFile, encoded(*answer)}, {stateFile, std::to_string(stateOf(home))}};
        if (isLasting && !context.stop.stop_requested())
            context.cache.store(Cache::keyOf(key), stored);
    }
    // The time of the last use decides what is evicted.
    std::error_code ignored;
    fs::last_write_time(home, fs::file_time_type::clock::now(), ignored);
    std::ranges::move(stored.commands, std::back_inserter(context.commands));

    const bool lacksConsent = answer->extent == Extent::Unrun && answer->reason.empty();
    if (lacksConsent)
        answer->reason = whyUnrun(context.settings);
    Project project = projectFromAnswer(*answer, survey, nameWithin(survey.root, top));
    project.choices.wantsBuild = lacksConsent && context.settings.consent == BuildConsent::Ask;
    project.dependencies.push_back(top);
    useGeneratedFiles(project, home);
    if (!answer->ranRecipes)
        chooseTargets(project, context.settings.targets);
    return project;
}

} // namespace cuatlas

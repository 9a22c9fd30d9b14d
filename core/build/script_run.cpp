#include "core/build/script_run.h"

#include "core/base/text.h"
#include "core/build/command_reader.h"
#include "core/build/file_kinds.h"
#include "core/compiler/step.h"
#include "core/system/write_fence.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace cuatlas {
namespace {

using preload::Mode;
using preload::RecordKind;

Trace traceIn(const std::string& folder, Mode mode, const BuildContext& context, const Toolkit& toolkit)
{
    std::error_code ignored;
    std::filesystem::create_directories(folder, ignored);
    const std::string chosen = std::filesystem::canonical(toolkit.folder + "/bin/nvcc", ignored);
    return {folder, {mode, !context.settings.toolkit.empty() && isElfFile(chosen) ? chosen : ""}};
}

/// From the first complaint on, or else the last lines.
std::string_view complaintsIn(std::string_view output)
{
    constexpr std::size_t lastLines = 8;
    const std::vector<std::string_view> lines = linesOf(trimmed(output));
    auto first = std::ranges::find_if(lines, [](std::string_view line) {
        return contains(line, "rror:") || contains(line, "CMake Error") || contains(line, "ERROR") ||
               contains(line, "FAILED: ") || contains(line, ": *** ") || contains(line, "Permission denied") ||
               contains(line, ": not found");
    });
    // What a recipe printed comes before make's word on it.
    if (first != lines.end() && contains(*first, ": *** ["))
        first -= std::min<std::ptrdiff_t>(first - lines.begin(), 2);
    if (first == lines.end())
        first -= std::ptrdiff_t(std::min(lines.size(), lastLines));
    return first == lines.end() ? "" : output.substr(std::size_t(first->data() - output.data()));
}

} // namespace

std::string mirrorHome(const std::string& home)
{
    return home + "/mirror";
}

std::string ownBuildFolder(const std::string& home)
{
    return home + "/build";
}

std::string mirrorBeside(const std::string& buildFolder)
{
    return mirrorHome(std::filesystem::path(buildFolder).parent_path());
}

bool consentsToRecipes(const BuildSettings& settings)
{
    return settings.consent == BuildConsent::Given ||
           (settings.consent == BuildConsent::IfFenced && WriteFence::isAvailable());
}

ScriptRun::ScriptRun(const BuildContext& context, const Toolkit& toolkit, const FolderSurvey& survey, std::string home,
                     Mode recipeMode)
    : m_context(context), m_toolkit(toolkit), m_survey(survey), m_home(std::move(home)), m_recipeMode(recipeMode),
      m_mirror(std::in_place, survey.root, mirrorHome(m_home), context.stop),
      m_scripts(traceIn(m_home + "/tmp/scripts", Mode::Script, context, toolkit)),
      m_recipes(traceIn(m_home + "/tmp/recipes", recipeMode, context, toolkit))
{
}

std::string ScriptRun::mirrored(const std::string& path) const
{
    return mirrorHome(m_home) + path;
}

std::string ScriptRun::mirroredTop() const
{
    return mirrored(m_survey.builds.empty() ? m_survey.root : m_survey.builds.front().folder());
}

std::string ScriptRun::realPaths(std::string text) const
{
    return unmirrored(std::move(text), mirrorHome(m_home));
}

ProcessResult ScriptRun::run(ProcessRequest request, const Trace& trace)
{
    const std::string tools = std::filesystem::path(m_toolkit.nvcc).parent_path();
    request.directory = mirroredTop();
    request.environment.insert({{"PATH", tools + ":" + qgetenv("PATH").toStdString()},
                                {"PWD", mirroredTop()},
                                {"TMPDIR", m_home + "/tmp"},
                                {"CCACHE_DISABLE", "1"},
                                {"GIT_OPTIONAL_LOCKS", "0"},
                                {"PYTHONDONTWRITEBYTECODE", "1"},
                                // make's messages are read, so they must be in English.
                                {"LANGUAGE", "en"}});
    if (!m_context.settings.toolkit.empty())
        request.environment.insert({{"CUDA_HOME", m_toolkit.folder}, {"CUDA_PATH", m_toolkit.folder}});
    if (!m_context.settings.toolkit.empty() || qEnvironmentVariableIsEmpty("CUDACXX"))
        request.environment.emplace("CUDACXX", m_toolkit.nvcc);
    request.environment.insert(m_context.environment.begin(), m_context.environment.end());
    request.withoutVariables = {"MAKEFLAGS", "MFLAGS", "MAKELEVEL"};
    request.writableFolders.push_back(m_home);
    trace.follow(request);
    ProcessResult ran = runProcess(request, m_context.stop);
    m_records.push_back(recordOf(request, ran));
    Cache::requireRoom(m_home, ran.succeeded() ? "" : ran.output);
    return ran;
}

ProcessResult ScriptRun::ask(Words arguments)
{
    return run({.arguments = std::move(arguments),
                .timeout = toolTimeout(std::chrono::minutes(10)),
                .writableFolders = m_survey.root.starts_with("/tmp") ? Words() : Words{"/tmp"}},
               m_scripts);
}

bool ScriptRun::mayRunRecipes()
{
    if (!consentsToRecipes(m_context.settings) || !m_recipes.isWatching()) {
        answer.extent = BuildAnswer::Extent::Unrun;
        answer.reason = m_recipes.isWatching() ? "" : whyNotWatching;
        return false;
    }
    const bool isFenced = WriteFence::isAvailable();
    if (m_recipeMode == Mode::SkipAll)
        m_context.notice(fmt::format("Running the build of {} in a copy, to see its CUDA commands. The GPU is hidden, "
                                     "and {}.",
                                     m_survey.root,
                                     isFenced ? "it can write only to cuatlas's cache"
                                              : "this kernel cannot keep it from writing elsewhere"));
    m_mirror->detach(isFenced);
    answer.ranRecipes = true;
    return true;
}

ProcessResult ScriptRun::watch(Words arguments, const Environment& environment)
{
    ProcessRequest request{
        .arguments = std::move(arguments), .environment = environment, .timeout = toolTimeout(std::chrono::hours(1))};
    request.environment["CUDA_VISIBLE_DEVICES"] = "";
    ProcessResult ran = run(request, m_recipes);
    if (!ran.succeeded()) {
        answer.extent = BuildAnswer::Extent::CutShort;
        answer.reason =
            fmt::format("in our copy, {} {} before all was seen. Fix the error below, or put `cuatlas "
                        "build --` before your own build command",
                        std::filesystem::path(request.arguments.front()).filename().string(), ran.failure());
        answer.output = complaintsIn(ran.output);
    }
    const Journal journal = m_recipes.journal();
    answer.commands = journal.commands;
    m_hasUnknownInputs |= ran.end != ProcessResult::End::Exited;
    // By now only a program with CUDA code is a placeholder. Where no compile follows, it is the user's own to run.
    m_placeholderMattered = journal.placeholderUsedAfter &&
                            (m_recipeMode == Mode::SkipAll ||
                             std::any_of(journal.commands.begin() + std::ptrdiff_t(*journal.placeholderUsedAfter),
                                         journal.commands.end(), isCudaCommand));
    return ran;
}

void ScriptRun::fail(const std::string& reason, std::string_view output)
{
    answer.extent = BuildAnswer::Extent::None;
    answer.reason = reason;
    answer.output = complaintsIn(output);
}

bool ScriptRun::lacks(const ProcessResult& ran, const std::string& program)
{
    if (ran.end == ProcessResult::End::NotStarted)
        fail(fmt::format("its build needs {0}, and {0} was not found. Install it, or open the built files", program));
    return ran.end == ProcessResult::End::NotStarted;
}

void ScriptRun::addInputs(const Journal& journal)
{
    using Kind = BuildInput::Kind;
    for (const auto& [record, paths] : journal.paths) {
        const Kind kind = record == RecordKind::Read     ? Kind::File
                          : record == RecordKind::Listed ? Kind::Listing
                                                         : Kind::Existence;
        for (const std::string& traced : paths) {
            const std::string path = realPaths(traced);
            const bool isOwn = isWithin(path, m_survey.root);
            // What the build made in the copy has its twin in the project, which changes with each real build.
            if (isWithin(path, Cache::folder()) || (isOwn && isBuildProduct(path)))
                continue;
            BuildInput& input = answer.inputs.emplace_back(BuildInput::asItIs(kind, path));
            if (isOwn && kind != Kind::Existence && changedSince(path, m_started))
                input.stamp = "changed while it was read";
        }
    }
    m_hasUnknownInputs |= std::ranges::any_of(journal.pathsOf(RecordKind::Opaque), [](const std::string& program) {
        return !program.ends_with("/ldconfig") && !program.ends_with("/ldconfig.real");
    });
}

void ScriptRun::finish()
{
    m_hasUnknownInputs |= !m_scripts.isWatching();
    addInputs(m_scripts.journal());
    addInputs(m_recipes.journal());
    // A file that the build changed hides the real one from now on, so an edit of that must start it again.
    for (const std::string& path : m_mirror->keepOnlyGenerated())
        answer.inputs.push_back(BuildInput::asItIs(BuildInput::Kind::File, path));
    m_mirror.reset();
    std::error_code ignored;
    std::filesystem::remove_all(m_home + "/tmp", ignored);

    const auto makeReal = [&](std::string& text) { text = realPaths(std::move(text)); };
    makeReal(answer.output);
    for (ShellCommand& command : answer.commands) {
        makeReal(command.directory);
        std::ranges::for_each(command.words, makeReal);
        Environment texts;
        for (const auto& [path, text] : command.responseFiles)
            texts[realPaths(path)] = realPaths(text);
        command.responseFiles = std::move(texts);
        if (command.environment)
            for (auto& [name, value] : *command.environment)
                makeReal(value);
    }
}

bool ScriptRun::needsMoreBuilt() const
{
    if (m_context.stop.stop_requested() || m_records.empty() || m_records.back().exitCode < 0)
        return false;
    const bool failed = answer.extent == BuildAnswer::Extent::CutShort || answer.extent == BuildAnswer::Extent::Lacking;
    return m_placeholderMattered ||
           (m_recipeMode == Mode::SkipAll && failed && !projectFromAnswer(answer, m_survey, {}).unread.empty());
}

} // namespace cuatlas

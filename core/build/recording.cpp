#include "core/build/recording.h"

#include "core/base/text.h"
#include "core/build/file_kinds.h"
#include "core/build/goals.h"
#include "core/compiler/cuda_command.h"
#include "core/system/text_file.h"

#include <QRegularExpression>

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace cuatlas {
namespace {

std::string recordingPath(const std::string& project)
{
    return Cache::folder() + "/builds/" + Cache::keyOf({project});
}

/// A command of make, ninja or `cmake --build` with only the options that do not change what it builds.
struct UsualCommand {
    std::string directory;
    Words variables;
    Words goals;
    std::string configuration;
};

std::optional<UsualCommand> usualCommandOf(const ShellCommand& command)
{
    static const QRegularExpression harmless(
        R"(^(-[Bksvjl]+\d*|\d+|--|--(jobs|parallel|keep-going|always-make|verbose|silent|clean-first|target)(=\d+)?|-t)$)");
    const Words& words = command.words;
    const std::string program = std::filesystem::path(words.front()).filename();
    if (!isOneOf(program, {"make", "gmake", "ninja"}) &&
        !(words.size() > 2 && program == "cmake" && words[1] == "--build"))
        return std::nullopt;
    UsualCommand usual{command.directory};
    for (std::size_t index = 1; index < words.size(); ++index) {
        const std::string& word = words[index];
        const bool hasNext = index + 1 < words.size();
        if (isOneOf(word, {"-C", "--build"}) && hasNext && !words[index + 1].starts_with('-'))
            usual.directory = resolvedPath(usual.directory, words[++index]);
        else if (word == "--config" && hasNext)
            usual.configuration = words[++index];
        else if (QString::fromStdString(word).contains(harmless))
            continue;
        else if (word.starts_with('-'))
            return std::nullopt;
        else if (contains(word, "="))
            usual.variables.push_back(word);
        else if (word != "clean" && !isBeyondBuilding(word))
            usual.goals.push_back(word);
    }
    return usual;
}

} // namespace

std::optional<Recording> findRecording(const std::string& project)
{
    return decodedRecording(contentsIfAny(recordingPath(project)));
}

void storeRecording(const std::string& project, const Recording& recording)
{
    QDir().mkpath(QString::fromStdString(Cache::folder() + "/builds"));
    writeFile(recordingPath(project), encoded(recording));
}

Environment environmentNamedIn(const std::vector<BuildInput>& inputs)
{
    static const QRegularExpression identifier(R"([A-Za-z_]\w*)");
    Environment all = lastingEnvironment();
    Environment named = compilerEnvironment();
    for (const BuildInput& input : inputs)
        if (isBuildScript(input.path) && !input.path.ends_with(".ninja"))
            for (const QRegularExpressionMatch& word :
                 identifier.globalMatch(QString::fromStdString(contentsIfAny(input.path))))
                named.insert(all.extract(word.captured().toStdString()));
    // These differ from shell to shell, and the recorded commands have their own.
    named.erase("PATH");
    named.erase("LD_LIBRARY_PATH");
    return named;
}

std::string whatOutdates(const Recording& recording, const FolderSurvey& survey)
{
    const std::vector<BuildInput>& inputs = recording.answer.inputs;
    if (const auto input = std::ranges::find_if(inputs, &BuildInput::hasChanged); input != inputs.end())
        return nameWithin(survey.root, input->path) + " has changed";
    Words different;
    std::ranges::set_symmetric_difference(recording.sources, survey.sources, std::back_inserter(different));
    if (!different.empty())
        return nameWithin(survey.root, different.front()) + " has come or gone";
    // One that was set only for the build itself is a part of the recording.
    const Environment then = recording.command.environment.value_or(Environment());
    for (const auto& [name, value] : environmentNamedIn(inputs))
        if (!then.contains(name) || then.at(name) != value)
            return "the variable " + name + " has changed";
    return {};
}

bool prepareToAskAgain(const Recording& recording, BuildContext& context, FolderSurvey& survey)
{
    using Kind = BuildFile::Kind;
    const std::optional<UsualCommand> usual = usualCommandOf(recording.command);
    if (!usual)
        return false;
    const bool isConfigured = !sourceFolderOf(usual->directory).empty();
    const auto build = std::ranges::find_if(survey.builds, [&](const BuildFile& file) {
        std::error_code ignored;
        if (isConfigured)
            return file.kind ==
                   (std::filesystem::exists(usual->directory + "/CMakeCache.txt", ignored) ? Kind::CMake : Kind::Meson);
        return (file.kind == Kind::Make || file.kind == Kind::Autotools) && file.folder() == usual->directory;
    });
    if (build == survey.builds.end())
        return false;
    std::rotate(survey.builds.begin(), build, build + 1);
    survey.buildFolder = isConfigured ? usual->directory : "";
    survey.compileCommands.clear();
    context.settings.variables = isConfigured ? Words() : usual->variables;
    context.settings.targets = usual->goals;
    if (isConfigured)
        std::erase(context.settings.targets, "all");
    context.settings.configuration = usual->configuration;
    for (const auto& [name, value] : recording.command.environment.value_or(Environment()))
        if (std::getenv(name.c_str()) == nullptr)
            context.environment[name] = value;
    return true;
}

Project projectFromRecording(const Recording& recording, const FolderSurvey& survey, const std::string& outdated)
{
    BuildAnswer answer = recording.answer;
    const std::string command = recordingCommand(recording.command);
    if (!outdated.empty()) {
        answer.extent = BuildAnswer::Extent::Unrun;
        answer.reason = fmt::format("{} since its build was recorded. Run `{}` again", outdated, command);
    }
    answer.notes.push_back(
        fmt::format("These are the commands that `{}` saw. --no-recording leaves them aside.", command));
    Project project = projectFromAnswer(answer, survey, std::filesystem::path(survey.root).filename());
    project.dependencies = project.dependencies + survey.folders;
    // pip deletes the folder that it builds in. A source that it named in full needs none.
    for (CompileUnit& unit : project.units)
        if (std::error_code ignored; !std::filesystem::exists(unit.command.directory, ignored)) {
            unit.command.inputs = {unit.path};
            unit.command.directory = survey.root;
        }
    return project;
}

std::string recordingCommand(const ShellCommand& command)
{
    return "cuatlas build -- " + CommandRecord{command.words}.commandLine();
}

} // namespace cuatlas

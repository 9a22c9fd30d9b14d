#include "core/compiler/step.h"

#include "core/base/input_error.h"
#include "core/base/text.h"
#include "core/compiler/plain_paths.h"
#include "core/compiler/trace.h"
#include "core/model/line_marker.h"
#include "core/system/text_file.h"

#include <QDateTime>
#include <QTemporaryDir>

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <filesystem>

namespace cuatlas {
namespace {

/// What a shell adds to the signal that ended a command.
constexpr int signalStatus = 128;

/// What a tool that was cut short has written or printed says nothing of the code.
void requireOrderlyEnd(const ProcessRequest& request, const ProcessResult& ran)
{
    if (ran.end != ProcessResult::End::Exited)
        throw InputError(fmt::format("{} {}", request.arguments.front(), ran.failure()));
    const std::string_view tool = after(ran.output, "nvcc error   : ", " died due to signal 9 ");
    // The shell that nvcc runs a tool in can pass the signal on as an exit status.
    if (contains(ran.output, " died due to signal 9 ") || ran.exitCode == signalStatus + SIGKILL)
        throw InputError(fmt::format("{} was killed, as happens when the machine runs out of memory",
                                     tool.empty() ? "one of nvcc's tools" : tool));
}

/// nvlink crashes on some overflows, so that is its answer. nvcc would pass it on as this status.
void takeCrashAsFailure(ProcessResult& ran)
{
    if (ran.end != ProcessResult::End::Crashed)
        return;
    ran.output += "nvlink " + ran.failure() + "\n";
    ran.exitCode += signalStatus;
    ran.end = ProcessResult::End::Exited;
}

/// A compile error is not stored, since it may have stopped before it met all that it depends on.
bool isLasting(const StepResult& result)
{
    const CommandRecord& last = result.commands.back();
    return last.exitCode == 0 || contains(last.output, "uses too much") || dividedByZero(last);
}

/// The search paths differ from shell to shell. What counts is the compiler that they lead to.
Words surroundingsOf(const CudaCommand& command)
{
    Words parts = command.overlays;
    Environment environment = command.environment.value_or(compilerEnvironment());
    const std::string& named = environment["NVCC_CCBIN"];
    const auto option = std::ranges::find_if(
        command.flags, [](const std::string& flag) { return flag == "-ccbin" || flag == "--compiler-bindir"; });
    const std::string host = command.isClang                 ? command.compiler
                             : option != command.flags.end() ? *std::next(option)
                             : !named.empty()                ? named
                                                             : "gcc";
    const QFileInfo file(QString::fromStdString(findProgram(host, environment["PATH"])));
    parts.push_back(
        fmt::format("{} {}", file.canonicalFilePath().toStdString(), file.lastModified().toMSecsSinceEpoch()));
    for (const auto& [name, value] : environment)
        if (name != "PATH" && name != "LD_LIBRARY_PATH")
            parts.insert(parts.end(), {name, value});
    return parts;
}

std::string cacheKey(const StepContext& context, const CudaCommand& command, const Words& parts)
{
    return Cache::keyOf(Words{context.toolkit.identity} + surroundingsOf(command) + parts);
}

} // namespace

Step::Step(const StepContext& context, const CudaCommand& command)
    : m_context(context), m_command(command), m_scratch(Cache::scratchFolder())
{
    if (!isPlainForNvcc(path()))
        throw InputError("nvcc cannot work in the cache folder " + Cache::folder() +
                         R"(, whose path has one of " $ ` \; set XDG_CACHE_HOME to another folder)");
    m_trace = std::make_unique<Trace>(path(), Trace::Options{preload::Mode::Compile, {}, command.overlays});
    if (!m_trace->isWatching() && !command.overlays.empty())
        throw InputError(std::string("it needs files that its build generates, and ") + whyNotWatching);
}

Step::~Step() = default;

std::string Step::path(const std::string& name) const
{
    return m_scratch->filePath(QString::fromStdString(name)).toStdString();
}

ProcessResult Step::run(Words arguments, const std::string& directory)
{
    ProcessRequest request{.arguments = std::move(arguments),
                           .directory = directory,
                           .environment = m_command.environment.value_or(Environment()),
                           .writableFolders = {path()}};
    if (m_command.environment)
        request.withoutVariables.assign(preload::compilerVariables.begin(), preload::compilerVariables.end());
    // A ccache that stands in for the host compiler would write outside the scratch folder.
    request.environment.insert({{"TMPDIR", path()}, {"CCACHE_DISABLE", "1"}});
    request.environment.insert(m_variables.begin(), m_variables.end());
    m_trace->follow(request);
    ProcessResult ran = runProcess(request, m_context.stop);
    if (isNvlink(request.arguments))
        takeCrashAsFailure(ran);
    Cache::requireRoom(path(), ran.succeeded() ? "" : ran.output);
    requireOrderlyEnd(request, ran);
    result.commands.push_back(recordOf(request, ran));
    return ran;
}

std::vector<Words> Step::planOf(const Words& arguments, const std::string& directory)
{
    // nvcc reads no source for it, so it outlasts an edit.
    Words keyParts{"plan", replaced(directory, path(), "")};
    for (const std::string& argument : arguments)
        keyParts.push_back(replaced(argument, path(), ""));
    const std::string key = cacheKey(m_context, m_command, keyParts);
    const std::string scratchName = "scratch folder";
    std::optional<StepResult> plan = m_context.cache.find(key);
    if (plan) {
        result.commands.push_back(plan->commands.front());
    } else {
        const bool succeeded =
            run(arguments + Words{"--dryrun", "--keep", "--keep-dir", path()}, directory).succeeded();
        plan = StepResult{.files = {{scratchName, path()}}, .commands = {result.commands.back()}};
        if (succeeded)
            m_context.cache.store(key, *plan);
    }
    const std::string text = replaced(plan->commands.front().output, plan->file(scratchName), path());
    std::vector<Words> commands;
    std::string searchPath;
    for (const std::string_view line : linesOf(text)) {
        Words words = line.starts_with("#$ ") ? splitWords(line.substr(3)) : Words();
        if (line.starts_with("#$ CICC_PATH=") || line.starts_with("#$ PATH="))
            searchPath += std::string(after(line, "=")) + ":";
        if (line.starts_with("#$ NVVMIR_LIBRARY_DIR="))
            m_variables["NVVMIR_LIBRARY_DIR"] = after(line, "=");
        const bool setsVariable = !words.empty() && words.front().find('=') < words.front().find('/');
        if (words.empty() || setsVariable)
            continue;
        const std::string tool = replaced(words.front(), "$CICC_PATH/", "");
        if (tool == "cicc" || tool == "cudafe++" || tool == "nvlink")
            if (std::string found = findProgram(tool, searchPath); !found.empty())
                words.front() = std::move(found);
        commands.push_back(std::move(words));
    }
    return commands;
}

std::string Step::kept(std::string_view ending) const
{
    for (const auto& entry : std::filesystem::directory_iterator(path()))
        if (entry.path().native().ends_with(ending))
            return contentsIfAny(entry.path());
    return {};
}

void Step::dependOn(std::string_view preprocessed)
{
    Words files = filesIn(preprocessed, m_command);
    const Journal journal = m_trace->journal();
    const std::string scratch = Cache::folder() + "/scratch/";
    std::ranges::copy_if(journal.pathsOf(preload::RecordKind::Missing), std::back_inserter(files),
                         [&](const std::string& file) {
                             return !file.starts_with(scratch) && !file.ends_with(".gch") && !isSystemPath(file) &&
                                    !file.starts_with(m_context.toolkit.folder + "/bin/");
                         });
    std::set<std::string> all;
    for (std::string& file : files) {
        file = m_command.realPath(file);
        for (const std::string& overlay : isSystemPath(file) ? Words() : m_command.overlays)
            all.insert(overlay + file);
        all.insert(std::move(file));
    }
    result.dependencies.assign(all.begin(), all.end());
}

bool Step::knowsItsInputs() const
{
    return m_trace->isWatching();
}

StepResult cachedStep(const StepContext& context, const CudaCommand& command, const Words& keyParts,
                      const std::function<void(Step&)>& make)
{
    const std::string key = cacheKey(context, command, keyParts);
    if (auto result = context.cache.find(key))
        return std::move(*result);
    Step step(context, command);
    make(step);
    if (isLasting(step.result) && step.knowsItsInputs() && !context.stop.stop_requested())
        context.cache.store(key, step.result);
    else
        step.result.dependencies = step.result.dependencies + context.cache.lastDependencies(key);
    return std::move(step.result);
}

Words filesIn(std::string_view preprocessed, const CudaCommand& command)
{
    // The preprocessor marks every file that it enters, so no second pass with -M is needed.
    std::set<std::string> spellings{command.inputs.front()};
    for (const std::string_view line : linesOf(preprocessed))
        if (auto marker = parseLineMarker(line);
            marker && !marker->file.starts_with('<') && !marker->file.ends_with('/'))
            spellings.insert(std::move(marker->file));
    std::set<std::string> files;
    for (const std::string& spelling : spellings) {
        const std::size_t up = spelling.rfind("../");
        if (up == std::string::npos) {
            files.insert(resolvedPath(command.directory, spelling));
            continue;
        }
        // Only the disk knows where ".." after a link leads. A link after the last one stays, as it may change.
        const std::size_t rest = up + 3;
        const std::filesystem::path climb = std::filesystem::path(command.directory) / spelling.substr(0, rest);
        std::error_code ignored;
        files.insert(resolvedPath(std::filesystem::weakly_canonical(climb, ignored), "./" + spelling.substr(rest)));
    }
    return {files.begin(), files.end()};
}

bool isNvlink(const Words& command)
{
    return command.front().ends_with("/nvlink");
}

bool dividedByZero(const CommandRecord& ran)
{
    return ran.exitCode == signalStatus + SIGFPE || contains(ran.output, "Floating point exception");
}

CommandRecord recordOf(const ProcessRequest& request, const ProcessResult& result)
{
    const bool exited = result.end == ProcessResult::End::Exited;
    return {.arguments = request.arguments,
            .directory = request.directory,
            .output =
                result.output + result.errors + (exited ? "" : "\n" + request.arguments[0] + " " + result.failure()),
            .exitCode = exited ? result.exitCode : -1};
}

} // namespace cuatlas

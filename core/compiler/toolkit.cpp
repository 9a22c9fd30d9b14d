#include "core/compiler/toolkit.h"

#include "core/base/input_error.h"
#include "core/base/text.h"
#include "core/system/process.h"

#include <QDateTime>
#include <QDir>

#include <fmt/core.h>

#include <mutex>

namespace cuatlas {
namespace {

QFileInfo infoOf(const std::string& path)
{
    return QFileInfo(QString::fromStdString(path));
}

} // namespace

ProcessResult askCompiler(const std::string& compiler, const Words& arguments)
{
    static std::mutex mutex;
    static std::map<std::pair<Words, qint64>, ProcessResult> answers;
    Words command = arguments;
    command.insert(command.begin(), compiler);
    const auto key = std::pair(command, infoOf(compiler).lastModified().toMSecsSinceEpoch());

    const std::scoped_lock lock(mutex);
    if (const auto known = answers.find(key); known != answers.end())
        return known->second;
    ProcessResult result = runProcess({.arguments = command,
                                       .directory = "/",
                                       .withoutVariables = {"NVCC_APPEND_FLAGS"},
                                       .timeout = toolTimeout(std::chrono::seconds(30))});
    if (result.succeeded())
        answers.emplace(key, result);
    return result;
}

std::vector<std::string> nvccCandidates()
{
    QStringList paths{qEnvironmentVariable("CUDACXX")};
    for (const char* name : {"CUDA_HOME", "CUDA_PATH"})
        if (qEnvironmentVariableIsSet(name))
            paths << qEnvironmentVariable(name) + "/bin/nvcc";
    for (const QString& folder : qEnvironmentVariable("PATH").split(':', Qt::SkipEmptyParts))
        paths << QDir(folder).absoluteFilePath("nvcc");
    // For trying cuatlas as a machine without a toolkit sees it.
    if (!qEnvironmentVariableIsSet("CUATLAS_NO_TOOLKIT_SEARCH"))
        for (const char* parent : {"/usr/local", "/opt"})
            for (const QFileInfo& folder : QDir(parent).entryInfoList({"cuda*"}, QDir::Dirs, QDir::Name))
                paths << folder.filePath() + "/bin/nvcc";

    std::vector<std::string> found;
    for (const QString& path : paths)
        if (QFileInfo(path).isFile() && QFileInfo(path).isExecutable())
            found.push_back(path.toStdString());
    return found;
}

Toolkit describeToolkit(const std::string& nvcc)
{
    const ProcessResult about = askCompiler(nvcc, {"--version"});
    Toolkit toolkit{.nvcc = nvcc, .version = parseRelease(after(about.output, "release ", ","))};
    if (toolkit.version == 0)
        throw InputError(fmt::format("{} does not answer as nvcc does: it {}", nvcc, about.failure()));

    // A dry run prints nvcc's own settings, which see through a wrapper script.
    const ProcessResult dryRun = askCompiler(nvcc, {"--dryrun", "-dlink", "none.o"});
    if (dryRun.end != ProcessResult::End::Exited)
        throw InputError(fmt::format("{} {}", nvcc, dryRun.failure()));
    const std::string& settings = dryRun.output;
    const std::string_view here = after(settings, "#$ _HERE_=", "\n");
    toolkit.folder = resolvedPath(here.empty() ? infoOf(nvcc).absolutePath().toStdString() : std::string(here), "..");
    for (const std::string& word : splitWords(after(settings, "#$ LIBRARIES=", "\n")))
        if (word.starts_with("-L"))
            toolkit.libraryFolders.push_back(resolvedPath("/", word.substr(2)));
    for (const char* variable : {"#$ INCLUDES=", "#$ SYSTEM_INCLUDES="})
        for (const std::string& word : splitWords(after(settings, variable, "\n")))
            if (word != "-isystem")
                toolkit.includeFolders.push_back(resolvedPath("/", word.starts_with("-I") ? word.substr(2) : word));
    toolkit.identity = fmt::format("{} {} {}", nvcc, infoOf(nvcc).lastModified().toMSecsSinceEpoch(), about.output);
    return toolkit;
}

Toolkit findToolkit(const std::string& chosen, const std::string& projectCompiler)
{
    if (!chosen.empty()) {
        const QFileInfo nvcc = infoOf(chosen + "/bin/nvcc");
        if (!nvcc.isExecutable())
            throw InputError(
                fmt::format("the toolkit folder {} has no bin/nvcc; choose the folder that holds it", chosen));
        return describeToolkit(nvcc.absoluteFilePath().toStdString());
    }
    if (projectCompiler.starts_with('/') && infoOf(projectCompiler).isExecutable())
        return describeToolkit(projectCompiler);
    const std::vector<std::string> candidates = nvccCandidates();
    if (candidates.empty())
        throw InputError("compiling it needs the CUDA Toolkit, and no nvcc was found. Install the toolkit, or name its "
                         "folder with --toolkit or in the project settings. Built files and logs open without one");
    return describeToolkit(candidates.front());
}

std::vector<Toolkit> findAllToolkits()
{
    std::vector<Toolkit> toolkits;
    QStringList folders;
    for (const std::string& nvcc : nvccCandidates()) {
        try {
            Toolkit toolkit = describeToolkit(nvcc);
            if (const QString folder = infoOf(toolkit.folder).canonicalFilePath(); !folders.contains(folder)) {
                folders << folder;
                toolkits.push_back(std::move(toolkit));
            }
        } catch (const InputError&) {
            continue;
        }
    }
    return toolkits;
}

bool compilesFor(const Toolkit& toolkit, Arch arch)
{
    return askCompiler(toolkit.nvcc, {"--dryrun", "-fatbin", "none.cu", "-arch=" + arch.name()}).succeeded();
}

std::vector<CodeTarget> resolveArchKeyword(const Toolkit& toolkit, const std::string& keyword)
{
    Words arguments{"--dryrun", "-fatbin", "none.cu"};
    if (!keyword.empty())
        arguments.push_back("-arch=" + keyword);
    const ProcessResult plan = askCompiler(toolkit.nvcc, arguments);
    if (plan.end != ProcessResult::End::Exited)
        throw InputError(fmt::format("{} {}", toolkit.nvcc, plan.failure()));
    std::vector<CodeTarget> targets;
    for (const std::string_view line : linesOf(plan.output))
        if (const auto arch = line.starts_with("#$ ptxas") ? Arch::parse(after(line, "-arch=", " ")) : std::nullopt)
            if (contains(line, "-arch=sm_"))
                targets.push_back({*arch, *arch});
    if (targets.empty())
        throw InputError("nvcc names no architecture to compile for: " + std::string(trimmed(plan.output)));
    return targets;
}

std::optional<Toolkit> toolkitIfAny(const std::string& chosen)
{
    return chosen.empty() && nvccCandidates().empty() ? std::nullopt : std::optional(findToolkit(chosen));
}

} // namespace cuatlas

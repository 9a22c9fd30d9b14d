#include "core/compiler/cuda_command.h"

#include "core/base/input_error.h"
#include "core/base/text.h"
#include "core/compiler/clang_command.h"
#include "core/compiler/nvcc_command.h"
#include "core/preload/protocol.h"
#include "core/system/text_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace cuatlas {
namespace {

std::string programName(const std::string& word)
{
    return contains(word, "=") ? "" : std::filesystem::path(word).filename().string();
}

bool isNvcc(const std::string& word)
{
    return programName(word) == "nvcc" || programName(word).starts_with("nvcc-");
}

bool isClang(const std::string& word)
{
    const std::string name = programName(word);
    const std::string_view stem = std::string_view(name).substr(0, name.find_last_not_of("-.0123456789") + 1);
    return stem.ends_with("clang") || stem.ends_with("clang++");
}

/// Only what says which objects it links: its other options mean nothing to nvcc, through which we link.
CudaCommand linkOfNvlink(const ShellCommand& shell)
{
    Words arguments{"-dlink"};
    for (const std::string& word : Words(shell.words.begin() + 1, shell.words.end()))
        arguments.push_back(word.starts_with("--arch") ? word.substr(1) : word);
    CudaCommand link{.directory = shell.directory};
    link.read(arguments);
    link.flags.clear();
    return link;
}

} // namespace

void CudaCommand::read(const Words& arguments)
{
    isClang ? readClangArguments(*this, arguments) : readNvccArguments(*this, arguments);
}

Words CudaCommand::readResponseFile(const std::string& name)
{
    constexpr std::size_t mostFiles = 1000;
    if (responseFiles.size() >= mostFiles)
        throw InputError(fmt::format("response file {} includes itself", name));
    const std::string& path = responseFiles.emplace_back(resolvedPath(directory, name));
    try {
        const auto kept = responseTexts.find(path);
        return splitWords(kept != responseTexts.end() ? decodedText(kept->second) : readTextFile(path));
    } catch (const InputError& error) {
        throw InputError(fmt::format("response file {}: {}", path, error.what()));
    }
}

std::string CudaCommand::realPath(const std::string& path) const
{
    for (const std::string& overlay : overlays)
        if (path.starts_with(overlay + "/"))
            return path.substr(overlay.size());
    return path;
}

bool CudaCommand::isSource(const std::string& input) const
{
    return input.ends_with(".cu") || (inputsAreCuda && !input.ends_with(".o") && !input.ends_with(".a"));
}

Environment compilerEnvironment()
{
    Environment environment;
    for (const char* name : preload::compilerVariables)
        if (const char* value = std::getenv(name))
            environment[name] = value;
    return environment;
}

std::optional<CudaCommand> parseCudaCommand(const ShellCommand& shell)
{
    const Words& words = shell.words;
    if (words.empty() || isOneOf(programName(words.front()), {"echo", "printf", "which", "command", "test", "["}))
        return std::nullopt;
    if (programName(words.front()) == "nvlink")
        return linkOfNvlink(shell);
    const auto compiler =
        std::ranges::find_if(words, [](const std::string& word) { return isNvcc(word) || isClang(word); });
    if (compiler == words.end())
        return std::nullopt;

    CudaCommand command{.compiler = contains(*compiler, "/") ? resolvedPath(shell.directory, *compiler) : *compiler,
                        .isClang = isClang(*compiler),
                        .directory = shell.directory,
                        .environment = shell.environment.value_or(compilerEnvironment()),
                        .responseTexts = shell.responseFiles,
                        .traceId = shell.traceId};
    const auto takeFlags = [&](const char* variable) {
        const auto entry = command.environment->extract(variable);
        return entry.empty() || command.isClang ? Words() : splitWords(entry.mapped());
    };
    command.read(takeFlags("NVCC_PREPEND_FLAGS") + Words(compiler + 1, words.end()) + takeFlags("NVCC_APPEND_FLAGS"));
    command.responseTexts.clear();
    if (const auto folders = command.environment->extract("LIBRARY_PATH"))
        for (const std::string_view folder : split(folders.mapped(), ":"))
            command.libraryFolders.emplace_back(folder);
    const auto isSource = [&](const std::string& input) { return command.isSource(input); };
    if (command.isClang && std::ranges::none_of(command.inputs, isSource))
        return std::nullopt;
    return command;
}

} // namespace cuatlas

#include "core/compiler/clang_steps.h"

#include "core/base/input_error.h"
#include "core/base/text.h"
#include "core/system/text_file.h"

#include <fmt/core.h>

#include <algorithm>

namespace cuatlas {
namespace {

std::string findClang(const CudaCommand& command)
{
    std::string clang = findProgram(command.compiler, command.environment.value_or(compilerEnvironment())["PATH"]);
    if (clang.empty())
        throw InputError("its compiler, " + command.compiler + ", was not found; install it, or open the built files");
    return clang;
}

/// The runs of ptxas among the commands that -### prints.
std::vector<Words> assembliesIn(std::string_view plan)
{
    std::vector<Words> runs;
    for (const std::string_view line : linesOf(plan))
        if (Words words = line.starts_with(" \"") ? splitWords(line) : Words();
            !words.empty() && words.front().ends_with("ptxas"))
            runs.push_back(std::move(words));
    return runs;
}

} // namespace

StepResult compileWithClang(const StepContext& context, const CudaCommand& command, const CodeTarget& target)
{
    const Words arguments =
        clangForDevice(command) + Words{"--cuda-gpu-arch=" + target.code.name(), command.inputs.front()};
    return cachedStep(context, command, arguments + Words{command.directory}, [&](Step& step) {
        const std::string ptx = step.path("device.ptx");
        const std::string cubin = step.path("device.cubin");
        step.dependOn(step.run(arguments + Words{"-E", "-o", step.path("device.ii")}, command.directory).succeeded()
                          ? step.kept(".ii")
                          : "");
        if (!step.run(arguments + Words{"-S", "-o", ptx}, command.directory).succeeded())
            return;
        // clang deletes its PTX when ptxas refuses it, so the two halves run apart.
        const auto runs =
            assembliesIn(step.run(arguments + Words{"-c", "-o", cubin, "-###"}, command.directory).output);
        if (runs.empty())
            throw InputError("clang does not run ptxas on it, so it has no memory layout before its link");
        Words assembly = runs.front();
        std::ranges::replace_if(
            assembly, [](const std::string& word) { return word.ends_with(".s"); }, ptx);
        step.run(assembly + Words{"-v"}, command.directory);
        step.result.files = {{made::cubin, contentsIfAny(cubin)}, {made::ptx, contentsIfAny(ptx)}};
    });
}

std::string describeClang(const CudaCommand& command)
{
    const std::string about = askCompiler(findClang(command), {"--version"}).output;
    const std::string_view release = after(about, "clang version ", "\n");
    return fmt::format("clang {}", release.substr(0, release.find('.', release.find('.') + 1)));
}

std::vector<CodeTarget> resolveClangArchitectures(const CudaCommand& command)
{
    Words arguments{"-###", "-nocudalib", "-nocudainc", "--cuda-device-only", "-c", "-x", "cuda", "/dev/null"};
    if (!command.archKeyword.empty())
        arguments.push_back("--offload-arch=" + command.archKeyword);
    const std::string plan = askCompiler(findClang(command), arguments).output;
    std::vector<CodeTarget> targets;
    for (const Words& run : assembliesIn(plan))
        for (const std::string& word : run)
            if (const auto arch = word.starts_with("sm_") ? Arch::parse(word) : std::nullopt)
                targets.push_back({*arch, *arch});
    if (targets.empty())
        throw InputError("clang names no architecture to compile for; choose one with --arch");
    return targets;
}

Words clangForDevice(const CudaCommand& command)
{
    return Words{findClang(command)} + command.flags + (command.relocatable ? Words{"-fgpu-rdc"} : Words()) +
           Words{"--cuda-device-only", "-Qunused-arguments", "-x", "cuda"};
}

} // namespace cuatlas

#include "core/compiler/detail_steps.h"

#include "core/compiler/clang_steps.h"
#include "core/compiler/nvcc_arguments.h"
#include "core/system/text_file.h"

#include <QRegularExpression>

#include <fmt/core.h>

namespace cuatlas {
namespace {

/// Each such call gets an assertion on its constants.
constexpr std::string_view copyCheck = R"(#include <cuda_runtime.h>
#ifndef cudaMemcpyToSymbol
template <size_t Symbol, size_t Count, size_t Offset, int Line>
inline void cuatlas_copy() { static_assert(Count + Offset <= Symbol, ""); }
#define CUATLAS_KNOWN(n) (__builtin_constant_p(n) ? size_t(n) : 0)
#define CUATLAS_COPY(to, count, offset, ...) \
    cuatlas_copy<sizeof(to), CUATLAS_KNOWN(count), CUATLAS_KNOWN(offset), __LINE__>()
#define cudaMemcpyToSymbol(to, from, ...) \
    cudaMemcpyToSymbol(to, (CUATLAS_COPY(to, __VA_ARGS__, 0, 0), from), __VA_ARGS__)
#define cudaMemcpyToSymbolAsync(to, from, ...) \
    cudaMemcpyToSymbolAsync(to, (CUATLAS_COPY(to, __VA_ARGS__, 0, 0), from), __VA_ARGS__)
#endif
)";

Words nvccForPtx(const StepContext& context, const CudaCommand& command, const CodeTarget& target, const Words& flags)
{
    return nvccWithFlags(context, command) + wholeArchList(command) + flags +
           Words{"-w", "-arch=compute_" + target.source.name().substr(3), "-ptx", "-x", "cu", command.inputs.front()};
}

Words keptIn(const Step& step)
{
    return {"--keep", "--keep-dir", step.path(), "-o", step.path("device.ptx")};
}

StepResult ptxWith(const StepContext& context, const CudaCommand& given, const CodeTarget& target, const Words& flags)
{
    if (given.isClang) {
        const Words arguments =
            clangForDevice(given) + flags + Words{"-w", "--cuda-gpu-arch=" + target.code.name(), given.inputs.front()};
        return cachedStep(context, given, arguments + Words{given.directory}, [&](Step& step) {
            step.run(arguments + Words{"-E", "-o", step.path("device.ii")}, given.directory);
            step.run(arguments + Words{"-S", "-o", step.path("device.ptx")}, given.directory);
            step.result.files = {{made::ptx, step.kept(".ptx")}};
            step.dependOn(step.kept(".ii"));
        });
    }
    const PlainPaths plain(given);
    const Words arguments = nvccForPtx(context, plain.command(), target, flags);
    return cachedOnSource(context, plain, arguments, [&](Step& step) {
        step.run(arguments + keptIn(step), plain.command().directory);
        step.result.files = {{made::ptx, step.kept(".ptx")}};
        step.dependOn(step.kept(".cpp1.ii"));
    });
}

std::string withKernelsAsFunctions(const std::string& preprocessed)
{
    static const QRegularExpression onlyForKernels(
        R"((?<!operator)(?<!operator )<<<(?:[^;()]|(\((?:[^()]|(?1))*\)))*?>>>(?=\s*[(#]))"
        R"(|__attribute__\(\((?:grid_constant|(?:launch_bounds|maxnreg|cluster_dims|block_size)(?1))\)\))");
    return QString::fromLatin1(QByteArray::fromStdString(preprocessed))
        .remove(onlyForKernels)
        .replace("__attribute__((global))", "__attribute__((host)) __attribute__((device)) __attribute__((used))")
        .toLatin1()
        .toStdString();
}

} // namespace

StepResult compileForTypes(const StepContext& context, const CudaCommand& command, const CodeTarget& target)
{
    return ptxWith(context, command, target, command.isClang ? Words{"-g", "-O0", "-fstandalone-debug"} : Words{"-G"});
}

StepResult compileUnoptimised(const StepContext& context, const CudaCommand& command, const CodeTarget& target)
{
    constexpr ToolkitVersion firstWithFastCompile = 129;
    if (command.isClang)
        return ptxWith(context, command, target, {"-O0"});
    return ptxWith(context, command, target,
                   context.toolkit.version >= firstWithFastCompile ? Words{"-Ofc=max"} : Words{"-Xcicc", "-O0"});
}

StepResult compileForHostSymbols(const StepContext& context, const CudaCommand& command, const CodeTarget& target)
{
    const PlainPaths plain(command);
    const Words arguments =
        nvccWithFlags(context, plain.command()) +
        Words{fmt::format("-gencode=arch=compute_{0},code=compute_{0}", target.source.name().substr(3)),
              "-Xcicc",
              "-O0",
              "-w",
              "-c",
              "-x",
              "cu",
              plain.command().inputs.front()};
    return cachedOnSource(context, plain, arguments, [&](Step& step) {
        step.run(arguments + Words{"--keep", "--keep-dir", step.path(), "-o", step.path("host.o")},
                 plain.command().directory);
        step.result.files = {{made::object, contentsIfAny(step.path("host.o"))}};
        step.dependOn(step.kept(".cpp4.ii"));
    });
}

StepResult compileForLines(const StepContext& context, const CudaCommand& command, const CodeTarget& target)
{
    return ptxWith(context, command, target, {command.isClang ? "-gline-tables-only" : "-lineinfo"});
}

StepResult compileKernelsAsFunctions(const StepContext& context, const CudaCommand& given, const CodeTarget& target)
{
    const PlainPaths plain(given);
    const CudaCommand& command = plain.command();
    const Words arguments = nvccForPtx(context, command, target, {"-G"});
    return cachedOnSource(context, plain, arguments + Words{"kernels as functions"}, [&](Step& step) {
        for (const Words& words : step.planOf(arguments + Words{"-o", step.path("device.ptx")}, command.directory)) {
            if (words.back().ends_with(".cpp1.ii") && step.run(words, command.directory).succeeded()) {
                const std::string preprocessed = contentsIfAny(words.back());
                step.dependOn(preprocessed);
                writeFile(words.back(), withKernelsAsFunctions(preprocessed));
            } else if (words.front().ends_with("cicc")) {
                step.run(words, command.directory);
            }
        }
        step.result.files = {{made::ptx, step.kept(".ptx")}};
    });
}

std::vector<CopyPastEnd> findCopiesPastEnd(const StepContext& context, const CudaCommand& given,
                                           const CodeTarget& target)
{
    const PlainPaths plain(given);
    const Words arguments = nvccForPtx(context, plain.command(), target, {"-G"});
    const StepResult result =
        cachedOnSource(context, plain, arguments + Words{std::string(copyCheck)}, [&](Step& step) {
            writeFile(step.path("copies.h"), copyCheck);
            step.run(arguments + keptIn(step) + Words{"-include", step.path("copies.h")}, plain.command().directory);
            step.dependOn(step.kept(".cpp1.ii"));
        });
    static const QRegularExpression failed(
        R"(cuatlas_copy<.*Symbol=(\d+)U?L*, Count=(\d+)U?L*, Offset=(\d+)U?L*, Line=(\d+).* at line \d+ of (.*))");
    std::vector<CopyPastEnd> copies;
    for (const QRegularExpressionMatch& match :
         failed.globalMatch(QString::fromStdString(result.commands.back().output)))
        copies.push_back({given.realPath(resolvedPath(given.directory, match.captured(5).toStdString())),
                          match.captured(4).toInt(), match.captured(1).toULongLong(),
                          match.captured(2).toULongLong() + match.captured(3).toULongLong()});
    return copies;
}

} // namespace cuatlas

#include "core/compiler/launch_step.h"

#include "core/base/input_error.h"
#include "core/base/text.h"
#include "core/compiler/nvcc_arguments.h"
#include "core/system/text_file.h"

#include <QRegularExpression>

namespace cuatlas {
namespace {

const std::string dumpName = "host listing";

/// These take the place of the runtime's own, at the end of the host code.
constexpr std::string_view launchStandIns = R"(
#line 1 "<cuatlas>"
extern "C" void cuatlas_launch(const void*, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, size_t) throw();
#define CUATLAS_INLINE extern "C" inline __attribute__((always_inline))
#define CUATLAS_LAUNCH(f, g, b, s) cuatlas_launch(f, g.x, g.y, g.z, b.x, b.y, b.z, s)
CUATLAS_INLINE unsigned __cudaPushCallConfiguration(dim3 g, dim3 b, size_t s, CUstream_st*)
{ CUATLAS_LAUNCH(0, g, b, s); return 0; }
extern "C" cudaError_t cudaLaunchResult() throw();
#define CUATLAS_STAND_IN(name) \
CUATLAS_INLINE cudaError_t name(const void* f, dim3 g, dim3 b, void**, size_t s, CUstream_st*) \
{ CUATLAS_LAUNCH(f, g, b, s); return cudaLaunchResult(); }
CUATLAS_STAND_IN(cudaLaunchKernel@ending)
CUATLAS_STAND_IN(cudaLaunchCooperativeKernel@ending)
#if @release >= 120
CUATLAS_INLINE cudaError_t cudaLaunchKernelExC@ending(const cudaLaunchConfig_t* c, const void* f, void**)
{ CUATLAS_LAUNCH(f, c->gridDim, c->blockDim, c->dynamicSmemBytes); return cudaLaunchResult(); }
#endif
)";

/// Without their stubs, kernels are functions that are only declared, so each call keeps the kernel's name.
std::string withMarkedLaunches(const std::string& hostCode, ToolkitVersion toolkit)
{
    static const QRegularExpression templateStub(
        R"(\{(?:[\w:]*::)?\s*__wrapper__device_stub_[^;]*;(?:\s|#[^\n]*\n)*return;\})");
    static const QRegularExpression stubFile(R"(#include "[^"\n]*\.stub\.c")");
    // With a default stream for each thread, the runtime's functions have other names.
    const char* const ending = contains(hostCode, "cudaLaunchKernel_ptsz") ? "_ptsz" : "";
    return QString::fromLatin1(QByteArray::fromStdString(hostCode))
               .replace(templateStub, ";")
               .remove(stubFile)
               .toLatin1()
               .toStdString() +
           replaced(replaced(std::string(launchStandIns), "@release", std::to_string(toolkit)), "@ending", ending);
}

} // namespace

std::string dumpHostCode(const StepContext& context, const CudaCommand& given, const CodeTarget& target)
{
    if (given.isClang)
        throw InputError("that takes nvcc");
    const PlainPaths plain(given);
    const CudaCommand& command = plain.command();
    const Words arguments = nvccWithFlags(context, command) + wholeArchList(command) +
                            Words{gencode(target), "-c", "-x", "cu", command.inputs.front()};
    // Loops keep their test at the top, and no path is copied, so that the branches are the source's own.
    const Words flags{
        "-S", "-O1", "-g0", "-w", "-fpermissive", "-fno-lto", "-fno-sanitize=all", "-fno-tree-ch", "-fno-thread-jumps"};
    const StepResult result =
        cachedOnSource(context, plain, arguments + flags + Words{std::string(launchStandIns)}, [&](Step& step) {
            const std::string object = step.path("host.o");
            for (Words& words : step.planOf(arguments + Words{"-o", object}, command.directory)) {
                const bool isHostCompile = words.back() == object;
                if (isHostCompile) {
                    const auto host =
                        std::ranges::find_if(words, [](auto& it) { return it.ends_with(".cudafe1.cpp"); });
                    if (host == words.end())
                        continue;
                    writeFile(*host, withMarkedLaunches(contentsIfAny(*host), context.toolkit.version));
                    words =
                        words + flags + Words{"-fdump-tree-optimized-blocks-lineno-asmname=" + step.path("host.txt")};
                }
                if ((isHostCompile || isHostFrontEnd(words)) &&
                    !step.run(std::move(words), command.directory).succeeded())
                    break;
            }
            step.result.files = {{dumpName, contentsIfAny(step.path("host.txt"))}};
            step.dependOn(step.kept(".cpp4.ii"));
        });
    if (result.commands.back().exitCode != 0)
        throw InputError("that takes host code that compiles with GCC");
    return result.file(dumpName);
}

} // namespace cuatlas

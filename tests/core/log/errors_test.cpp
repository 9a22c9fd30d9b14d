#include "support/catch.h"

#include "core/base/input_error.h"
#include "core/base/text.h"
#include "core/log/log.h"
#include "core/model/known_errors.h"
#include "core/model/labels.h"
#include "support/files.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

using namespace cuatlas;
using namespace cuatlas::test;

namespace {

std::string numberText(std::optional<Bytes> number)
{
    return number ? std::to_string(*number) : "?";
}

/// Every name, size and architecture that was read.
std::string factsIn(const std::string& text)
{
    const LogContents log = readWholeLog(text);
    std::string facts;
    for (const Failure& it : log.failures)
        facts += fmt::format("{} [{}] {}/{} {} [{}{}]; ", knownError(it.kind).id, it.symbol, numberText(it.size),
                             numberText(it.limit), it.arch ? it.arch->name() : "-", fmt::join(it.objects, " "),
                             fmt::join(it.targets, " "));
    for (const Module& module : log.modules) {
        facts += module.arch ? module.arch->name() : "-";
        for (const Region& region : module.regions)
            facts += fmt::format(" {}", region.used);
        for (const Function& kernel : module.kernels) {
            facts +=
                fmt::format(" [{}] r{} f{}", kernel.symbol, kernel.registers.value_or(0), numberText(kernel.frame));
            for (const Region& region : kernel.regions)
                facts += fmt::format(" {}", region.used);
        }
        facts += "; ";
    }
    return facts.substr(0, facts.size() - 2);
}

/// As a terminal does it; `lead` starts each further piece.
std::string cutAt(const std::string& text, std::size_t width, const std::string& lead = {})
{
    std::string wrapped;
    for (std::string_view line : linesOf(text)) {
        for (; line.size() > width; line.remove_prefix(width))
            wrapped.append(line.substr(0, width)).append("\n").append(lead);
        wrapped.append(line).append("\n");
    }
    return wrapped;
}

/// As a mail program does it: between words, and dropping the space.
std::string foldedAt(const std::string& text, std::size_t width)
{
    std::string wrapped;
    for (std::string_view line : linesOf(text)) {
        while (line.size() > width) {
            const std::size_t space = line.find(' ', std::max<std::size_t>(line.rfind(' ', width) + 1, 2) - 1);
            if (space == std::string_view::npos)
                break;
            wrapped.append(line.substr(0, space)).append("\r\n");
            line.remove_prefix(space + 1);
        }
        wrapped.append(line).append("\r\n");
    }
    return wrapped;
}

// In the words of ptxas, nvlink, the host linkers, the runtime, and each framework's source.
const std::pair<std::string, std::string> messages[]{
    {"ptxas error   : File uses too much global constant data (0x10bb0 bytes, 0x10000 max)", "- 68528"},
    {"nvlink error   : Entry function '_Z1kPf' uses too much shared data (0xcb20 bytes, 0xc000 max) (target: sm_90a)",
     "sm_90a [_Z1kPf] r0 f? 52000"},
    {"ptxas error   : Entry function 'k' uses too much shared data (0x4010 bytes + 0x10 bytes system, 0x4000 max)",
     "- [k] r0 f? 16416"},
    {"k.cu(3): Error: Formal parameter space overflowed (4136 bytes required, max 4096 bytes allowed) in function "
     "_Z1k1B",
     "- [_Z1k1B] r0 f? 4136"},
    {"Kernel invocation uses too much parameter memory.\n4.711 KiB exceeds the 4.000 KiB limit imposed by sm_61 / PTX "
     "v8.5.",
     "sm_61 [unnamed kernel] r0 f? 4824"},
    {"nvlink error   : Entry function 'k' uses too much data for compiler-generated constants; please recompile with "
     "-Xptxas --disable-optimizer-constants",
     "- [k] r0 f?"},
    {"ptxas error   : Entry function 'k' uses too much local data (0x80010 bytes, 0x80000 max)",
     "local-overflow [k] 524304/524288 - []"},
    {"ptxas fatal   : (C7602) Insufficient registers (64) to compile instruction at line 90 in function gemm. Try to "
     "compile with register target of 90 or higher.",
     "too-few-registers [gemm] 90/64 - []"},
    {"nvcc fatal   : Unsupported gpu architecture 'compute_52'", "unknown-architecture [] ?/? sm_52 []"},
    {"ptxas application ptx input, line 9; fatal   : Unsupported .version 8.4; current version is '8.2'",
     "ptx-too-new [] ?/? - []"},
    {"nvlink error   : Multiple definition of 'lut' in 'b.o', first defined in 'a.o'\n"
     "nvlink error   : Multiple definition of 'lut' in 'c.o', first defined in 'a.o' (target: sm_80)",
     "multiple-definition [lut] ?/? - [a.o b.o]; multiple-definition [lut] ?/? sm_80 [a.o c.o]"},
    {"/usr/bin/ld: b.o:(.data+0x0): multiple definition of `lut'; a.o:(.data+0x0): first defined here",
     "host-multiple-definition [lut] ?/? - [a.o b.o]"},
    {"ptxas w.ptx, line 26; error   : Feature 'cp.async.commit_group' requires .target sm_80 or higher",
     "feature-needs-architecture [cp.async.commit_group] ?/? sm_80 []"},
    {"ptxas w.ptx, line 23; error   : Instruction 'wgmma.fence' not supported on .target 'sm_75'",
     "feature-needs-architecture [wgmma.fence] ?/? - []"},
    {"a.cudafe1.cpp:(.text+0x34a): undefined reference to `__cudaRegisterLinkedBinary_45d87f73_4_a_cu__Z1kPf'",
     "no-device-link [] ?/? - []"},
    {"CUDA driver version is insufficient for CUDA runtime version", "driver-too-old [] ?/? - []"},
    {"too many blocks in cooperative launch", "cooperative-launch-too-large [] ?/? - []"},
    {"RuntimeError: CUDA error: an illegal memory access was encountered", "bad-access [] ?/? - []"},
    {"nvlink error   : Undefined reference to '_Z1ff' in 'a.o'", "undefined-reference [_Z1ff] ?/? - [a.o]"},
    {"nvlink error   : Size doesn't match for 't' in 'b.o', first specified in 'a.o'",
     "declarations-differ [t] ?/? - [a.o b.o]"},
    {"nvlink error   : entry function '_Z1kv' with max regcount of 64 calls function '_Z1fv' with regcount of 205",
     "callee-registers [_Z1kv] 205/64 - []"},
    {"make: *** [Makefile:8: app] Floating point exception", "nvlink-crash [] ?/? - []"},
    {"(.text+0x1d7): relocation truncated to fit: R_X86_64_PC32 against `.bss'", "relocation-overflow [] ?/? - []"},
    {"ld.lld: error: a.o:(.text+0x7): relocation R_X86_64_PC32 out of range: 2200000000 is not in [-2147483648, "
     "2147483647]",
     "relocation-overflow [] ?/? - []"},
    {"nvlink warning : Stack size for entry function '_Z1kv' cannot be statically determined",
     "unbounded-stack [_Z1kv] ?/? - []"},
    {"RuntimeError: CUDA error: no kernel image is available for execution on the device",
     "no-code-for-gpu [] ?/? - []"},
    {"NVIDIA B200 with CUDA capability sm_100 is not compatible with the current PyTorch installation.\nThe current "
     "PyTorch install supports CUDA capabilities sm_75 sm_80 sm_90a compute_37.",
     "no-code-for-gpu [] ?/? sm_100 [sm_75 sm_80 sm_90a compute_37]"},
    {"Rebuild this file with -gpu=cc75 to use NVIDIA Tesla GPU 0", "no-code-for-gpu [] ?/? sm_75 []"},
    {"GPUassert: invalid device symbol main.cu 12", "invalid-device-symbol [] ?/? - []"},
    {"CUDA_ERROR_INVALID_PTX: a PTX JIT compilation failed", "invalid-ptx [] ?/? - []"},
    {"OutOfResources: out of resource: shared memory, Required: 393216, Hardware limit: 232448. Reducing block sizes",
     "shared-at-launch [] 393216/232448 - []"},
    {"OutOfMemoryError: out of resource: triton_mm Required: 294912 Hardware limit:232448 Reducing block sizes or",
     "shared-at-launch [triton_mm] 294912/232448 - []"},
    {"RESOURCE_EXHAUSTED: Shared memory size limit exceeded: requested 110592, available: 101376, context: []",
     "shared-at-launch [] 110592/101376 - []"},
    {"ValueError: Mosaic GPU kernel exceeds available shared memory: smem_bytes=327712 > max_smem_bytes=232448",
     "shared-at-launch [] 327712/232448 - []"},
    {"ERROR: Amount of dynamic shared memory exceeds kernel limit (64.000 KiB > 48.000 KiB).",
     "shared-at-launch [] 65536/49152 - []"},
    {"out of resource: tensor memory, Required: 640, Hardware limit: 512.", "tensor-memory [] 640/512 - []"},
    {"ERROR: Number of threads per block exceeds kernel limit (896 > 768).", "block-too-large [] 896/768 - []"},
    {"CudaAPIError: [701] Call to cuLaunchKernel results in CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES",
     "too-many-resources [] ?/? - []"},
    {"CUDA error: invalid configuration argument", "invalid-configuration [] ?/? - []"},
    {"CUDADriverError: CUDA_ERROR_INVALID_VALUE: invalid argument", "invalid-argument [] ?/? - []"},
    {"CUDA out of memory. Tried to allocate 2.00 GiB. GPU 0 has a total capacity of 79.18 GiB of which 512.00 MiB is "
     "free.",
     "allocation-failed [] 2147483648/536870912 - []"},
    {"cupy.cuda.memory.OutOfMemoryError: Out of memory allocating 1,099,511,627,776 bytes (allocated so far: 512 "
     "bytes).",
     "allocation-failed [] 1099511627776/? - []"},
};

const std::string twoCompiles = R"(nvcc -O2 -gencode arch=compute_80,code=sm_80 -Xptxas -v -c src/a.cu -o a.o
ptxas info    : 24 bytes gmem, 4000 bytes cmem[3]
ptxas info    : Compiling entry function '_Z2k1Pf' for 'sm_80'
ptxas info    : Function properties for _Z2k1Pf
    16 bytes stack frame, 4 bytes spill stores, 8 bytes spill loads
ptxas info    : Used 12 registers, used 1 barriers, 512 bytes smem, 364 bytes cmem[0], 8 bytes cmem[2]
ptxas info    : Compile time = 1.200 ms
nvcc -O2 -gencode arch=compute_86,code=sm_86 -Xptxas -v -c src/b.cu -o b.o
ptxas error   : File uses too much global constant data (0x10a00 bytes, 0x10000 max)
)";

} // namespace

TEST_CASE("each known message is read, wherever it is wrapped")
{
    std::set<std::string_view> seen;
    for (const auto& [message, facts] : messages) {
        INFO(message);
        CHECK(factsIn(message) == facts);
        CHECK(factsIn("make all " + replaced(message, "\n", " ") + " 1 error found") == facts);
        for (std::size_t width = 40; width < message.size(); ++width) {
            INFO(width);
            REQUIRE(factsIn(cutAt(message, width)) == facts);
            REQUIRE(factsIn(cutAt(message, width, "        ")) == facts);
            REQUIRE(factsIn(cutAt(message, width, "2026-01-02T03:04:05.1234567Z ")) == facts);
            REQUIRE(factsIn(cutAt(message, width, "> ")) == facts);
            REQUIRE(factsIn(foldedAt(message, width)) == facts);
        }
        for (const Failure& failure : readWholeLog(message).failures)
            seen.insert(knownError(failure.kind).id);
    }
    for (const KnownError& error : knownErrors())
        if (!error.role && !error.wordings.empty() && !error.section.empty())
            CHECK(seen.contains(error.id));
}

TEST_CASE("the host linkers' ways to name two definitions")
{
    const std::string log = GENERATE(
        as<std::string>(),
        "/usr/bin/ld.gold: error: b.o: multiple definition of 'lut'\n/usr/bin/ld.gold: a.o: previous definition here",
        "ld.lld: error: duplicate symbol: lut\n>>> defined at a.cpp\n>>>            a.o:(lut)\n"
        ">>> defined at b.cpp\n>>>            b.o:(.data+0x0)",
        "/usr/bin/ld: b.o: in function `f()':\nb.cpp:(.text+0x0): multiple definition of `lut'; a.o:a.cpp:(.text+0x0): "
        "first defined here",
        "b.o:(.data+0x0): multiple definition of `lut'\na.o:(.data+0x0): first defined here",
        "1>b.o : error LNK2005: lut already defined in a.o");
    CHECK(factsIn(log) == "host-multiple-definition [lut] ?/? - [a.o b.o]");
}

TEST_CASE("a log of sizes loses none when it is wrapped or joined")
{
    const std::string facts = "sm_80 4000 24 [_Z2k1Pf] r12 f16 364 8 512; sm_86 68096";
    CHECK(factsIn(twoCompiles) == facts);
    CHECK(factsIn(replaced(twoCompiles, "\n", " ")) == facts);
    for (std::size_t width = 20; width < 110; ++width) {
        INFO(width);
        REQUIRE(factsIn(cutAt(twoCompiles, width)) == facts);
        REQUIRE(factsIn(foldedAt(twoCompiles, width)) == facts);
        REQUIRE(factsIn(cutAt(replaced(twoCompiles, "\n", " "), width)) == facts);
    }
}

TEST_CASE("the kernels of compiles that print at once get their sizes in turn")
{
    const std::string names = "ptxas info : Compiling entry function 'a' for 'sm_80'\n"
                              "ptxas info : Compiling entry function 'b' for 'sm_90'\n";
    const std::string mixed = names + "ptxas info : Function properties for a\nptxas info : Function properties for b\n"
                                      "    8 bytes stack frame\n    16 bytes stack frame\n"
                                      "ptxas info : Used 10 registers, 100 bytes smem\n"
                                      "ptxas info : Used 20 registers, 200 bytes smem\n";
    CHECK(factsIn(mixed) == "sm_80 [a] r10 f8 100; sm_90 [b] r20 f16 200");
    CHECK_THAT(readLog(mixed).at(0).notes.at(0), mentions("are mixed"));
    // Where a line is missing, the one that is there is the latest kernel's.
    CHECK(factsIn(names + "ptxas info : Used 20 registers\n") == "sm_80 [a] r0 f?; sm_90 [b] r20 f? 0");
}

TEST_CASE("an error names the architectures of its command where it cannot tell which is meant")
{
    CHECK_THAT(readLog("nvcc -gencode arch=compute_70,code=sm_70 -gencode arch=compute_90,code=sm_90a -c a.cu\n" +
                       messages[0].first)
                   .at(0)
                   .notes.at(0),
               mentions("sm_70 and sm_90a"));
}

TEST_CASE("words that only look like an error are none")
{
    const std::string log =
        GENERATE(as<std::string>(), "a.cu(4): warning #550-D: unused\n      return cudaErrorInvalidValue;",
                 "  if (e == cudaErrorLaunchOutOfResources) retry", "cp: cannot stat 'x': Invalid argument",
                 "kernel.Main: java.lang.OutOfMemoryError", "make: [Makefile:3: clean] Error 1 (ignored)",
                 "-- 0 failed: all passed");
    const LogContents contents = readWholeLog(log);
    CHECK(contents.failures.empty());
    CHECK(contents.otherError.empty());
}

TEST_CASE("a build that fails for another reason is seen to, also where that is wrapped")
{
    const std::string sign = GENERATE(
        as<std::string>(), "gmake[2]: *** [Makefile:2: b.o] Error 2", "ninja: build stopped: subcommand failed.",
        "b.cu(1): error: expected an expression", "ptxas fatal   : Ptx assembly aborted due to errors",
        "sh: 1: g++-99: not found", "make[2]: *** No rule to make target 'x.cu', needed by 'x.o'.  Stop.",
        "a.cpp:(.text+0x5): undefined reference to `f()'", "ERROR: Failed building wheel for p",
        "a.vcxproj(12,5): error MSB3721: The command exited with code 255.");
    for (std::size_t width = 8; width <= sign.size(); ++width)
        CHECK_FALSE(readWholeLog("ptxas info : 0 bytes gmem\n" + cutAt(sign, width)).otherError.empty());
}

TEST_CASE("a log that starts a message without end is refused quickly")
{
    std::string log;
    while (log.size() < 400'000)
        log +=
            "Function properties for a\nFormal parameter space overflowed in function " + std::string(20, 'x') + "\n";
    CHECK_NOTHROW(readWholeLog(log));
    log.clear();
    while (log.size() < 400'000)
        log += "LNK2005: ";
    CHECK_THROWS_AS(readWholeLog(log), InputError);
}

TEST_CASE("each known error has its section in the manual")
{
    const std::string manual =
        contentsOf(CUATLAS_SOURCE_DIR "/docs/findings.md") + contentsOf(CUATLAS_SOURCE_DIR "/docs/errors.md");
    for (const KnownError& error : knownErrors()) {
        CHECK(&knownError(error.kind) == &error);
        if (!error.section.empty())
            CHECK_THAT(manual,
                       mentions(fmt::format("# {}\n", error.section)) && mentions(fmt::format("`{}`", error.id)));
    }
}

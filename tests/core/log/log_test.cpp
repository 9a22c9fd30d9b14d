#include "support/catch.h"

#include "core/base/text.h"
#include "core/log/log.h"
#include "core/model/labels.h"
#include "support/files.h"

#include <fmt/core.h>

using namespace cuatlas;
using namespace cuatlas::test;

namespace {

/// "a.cu (sm_80): Bank 3: ... 64; k: 8 registers, ...", so that a failure reads easily.
std::string summaryOf(const std::vector<Module>& modules)
{
    std::string text;
    const auto add = [&](const std::vector<Region>& regions) {
        for (const Region& region : regions) {
            REQUIRE(coversExactly(region));
            text += fmt::format(" [{} {}]", roleLabel(region.role), region.used);
        }
    };
    for (const Module& module : modules) {
        text += moduleLabel(module) + (module.refusals.empty() ? ":" : " refused:");
        add(module.regions);
        for (const Function& kernel : module.kernels) {
            text += fmt::format(" {} r{}", kernel.symbol, kernel.registers.value_or(-1));
            add(kernel.regions);
        }
        text += "\n";
    }
    return text;
}

const std::string refusedCompile = R"([ 50%] Building CUDA object CMakeFiles/grade.dir/grade.cu.o
ptxas error   : File uses too much global constant data (0x10a00 bytes, 0x10000 max)
ptxas info    : 24 bytes gmem, 68096 bytes cmem[3]
ptxas info    : Compiling entry function '_Z4tonePfi' for 'sm_80'
ptxas info    : Function properties for _Z4tonePfi
    16 bytes stack frame, 4 bytes spill stores, 8 bytes spill loads
ptxas info    : Used 12 registers, used 1 barriers, 16 bytes cumulative stack size, 512 bytes smem, 364 bytes cmem[0], 8 bytes cmem[2]
ptxas info    : Compile time = 1.2 ms
make[2]: *** [CMakeFiles/grade.dir/build.make:77: CMakeFiles/grade.dir/grade.cu.o] Error 255
)";

std::string withEachLine(const std::string& log, const std::string& before, const std::string& after)
{
    std::string text;
    for (const std::string_view line : linesOf(log))
        text.append(before).append(line).append(after).append("\n");
    return text;
}

} // namespace

TEST_CASE("a log gives the same map however it was decorated")
{
    const std::string log = GENERATE(
        as<std::string>(), refusedCompile, withEachLine(refusedCompile, "", "\r"), replaced(refusedCompile, "\n", "\r"),
        withEachLine(refusedCompile, "1>", ""), withEachLine(refusedCompile, "12>CUDACOMPILE : ", ""),
        withEachLine(refusedCompile, "2026-01-02T10:11:12.1234567Z ", ""),
        withEachLine(refusedCompile, "#14 35.21 ", ""), withEachLine(refusedCompile, "\x1b[1;31m", "\x1b[0m\x1b[K"),
        withEachLine(refusedCompile, "[build] ", "  "), withEachLine(refusedCompile, "> ", ""),
        replaced(replaced(refusedCompile, "    : ", ": "), "   : ", " :"),
        replaced(refusedCompile, "ptxas info    :", "ptxas : info :"));
    const std::vector<Module> modules = readLog(log);
    CHECK(summaryOf(modules) ==
          "grade.cu (sm_80) refused: [__constant__ variables 68096] [initialised or zeroed 24] "
          "_Z4tonePfi r12 [kernel parameters 364] [compiler literals 8] [static shared memory 512]\n");
    CHECK(modules.at(0).kernels.at(0).stack == 16);
    CHECK(modules.at(0).kernels.at(0).spillLoads == 8);
}

TEST_CASE("a limit error alone is a map")
{
    const auto [line, expected] = GENERATE(table<std::string, std::string>({
        {"ptxas error   : File uses too much global constant data (0x10100 bytes, 0x10000 max)",
         " (unknown architecture) refused: [__constant__ variables 65792]\n"},
        {"File uses too much global constant data (0x10100 bytes, 0x10000 max)",
         " (unknown architecture) refused: [__constant__ variables 65792]\n"},
        {"1>nvlink error : File uses too much global constant data (0x12000 bytes, 0x10000 max) (target: sm_61)",
         "device link (sm_61) refused: [__constant__ variables 73728]\n"},
        {"ptxas error   : Entry function 'k' uses too much shared data (0xcc00 bytes, 0xc000 max)",
         " (unknown architecture) refused: k r-1 [static shared memory 52224]\n"},
        {"ptxas k.ptx, line 4; error   : Entry function 'k' uses too much parameter space (0x1200 bytes, 0x1100 max).",
         " (unknown architecture) refused: k r-1 [kernel parameters 4608]\n"},
        {"nvlink error   : Entry function 'k' uses too much data for compiler-generated constants; please recompile",
         "device link (unknown architecture) refused: k r-1\n"},
    }));
    const std::vector<Module> modules = readLog(line);
    CHECK(summaryOf(modules) == expected);
    CHECK_FALSE(globalBytes(modules.at(0)).has_value());
    if (!modules.at(0).arch)
        CHECK_THAT(modules.at(0).notes.at(0), mentions("assumed"));
}

TEST_CASE("on Fermi the user's bank is 2, and the error can be about bank 14")
{
    const std::vector<Module> modules = readLog(R"(
ptxas error   : File uses too much global constant data (0x11000 bytes, 0x10000 max)
ptxas info    : 69632 bytes gmem, 72 bytes cmem[2], 69632 bytes cmem[14]
ptxas info    : Compiling entry function 'k' for 'sm_20'
ptxas info    : Used 9 registers, 40 bytes cmem[0], 4 bytes cmem[16]
)");
    CHECK(summaryOf(modules) ==
          " (sm_20) refused: [__constant__ variables 72] [address table 69632] [initialised or zeroed "
          "69632] k r9 [kernel parameters 40] [compiler literals 4] [static shared memory 0]\n");
    CHECK(modules.at(0).refusals.at(0).role == Role::Addresses);
}

TEST_CASE("a bank that ptxas does not print for sm_90 is unknown, not empty")
{
    const std::string log = "ptxas info    : 0 bytes gmem\nptxas info    : Compiling entry function 'k' for 'sm_90'\n"
                            "ptxas info    : Used 8 registers, used 0 barriers\n";
    CHECK(readLog(log).at(0).userBank() == nullptr);
    CHECK(readLog(replaced(log, "sm_90", "sm_80")).at(0).userBank()->used == 0);
}

TEST_CASE("the projects of a parallel MSBuild log are kept apart")
{
    CHECK(summaryOf(readLog(R"(1>Compiling CUDA source file ..\src\a.cu...
2>Compiling CUDA source file b.cu...
1>ptxas info    : 0 bytes gmem, 10 bytes cmem[3]
2>ptxas info    : 0 bytes gmem, 20 bytes cmem[3]
1>ptxas info    : Compiling entry function 'a' for 'sm_52'
2>ptxas info    : Compiling entry function 'b' for 'sm_61'
1>ptxas info    : Used 1 registers
2>ptxas info    : Used 2 registers
)")) == "a.cu (sm_52): [__constant__ variables 10] a r1 [static shared memory 0]\n"
        "b.cu (sm_61): [__constant__ variables 20] b r2 [static shared memory 0]\n");
}

TEST_CASE("a log with compile and link figures says what the link added")
{
    const std::vector<Module> modules = readLog(R"(nvcc -arch=sm_61 -dc a.cu
ptxas info    : 0 bytes gmem, 30000 bytes cmem[3]
nvcc -arch=sm_61 -dc b.cu
ptxas info    : 0 bytes gmem, 35000 bytes cmem[3]
nvlink error   : File uses too much global constant data (0x10100 bytes, 0x10000 max) (target: sm_61)
nvlink info    : 0 bytes gmem, 65792 bytes cmem[3] (target: sm_61)
)");
    REQUIRE(modules.size() == 3);
    CHECK_THAT(modules[2].notes.at(0), mentions("the link added 792 bytes to the 65,000"));
    CHECK(modules[0].relocatable);
    CHECK(modules[2].userBank()->allocations.back().size == 792);
}

TEST_CASE("cuobjdump's output is a log too")
{
    const std::vector<Module> modules = readLog(contentsOf(fixture("binaries/objects.a.txt")));
    REQUIRE(modules.size() == 2);
    CHECK(moduleLabel(modules[1]) == "second.o (sm_80)");
    CHECK(modules[1].userBank()->used == 100);
    CHECK(modules[1].kernels.size() == 1);
    CHECK(modules[1].deviceFunctions.size() == 1);
}

TEST_CASE("an error belongs to the file that make says has failed")
{
    CHECK(readLog("[ 20%] Building CUDA object CMakeFiles/a.dir/other.cu.o\n"
                  "ptxas error   : File uses too much global constant data (0x10100 bytes, 0x10000 max)\n"
                  "make[2]: *** [CMakeFiles/a.dir/build.make:77: CMakeFiles/a.dir/tables.cu.o] Error 255\n")
              .at(0)
              .name == "tables.cu");
}

TEST_CASE("an error is read wherever it was wrapped, and with curled quotes")
{
    const std::string start = "ptxas error   : Entry function '";
    const std::string rest = "_Z4blurPf' uses too much shared data (0xcc00 bytes, 0xc000 max)";
    const std::string expected = " (unknown architecture) refused: _Z4blurPf r-1 [static shared memory 52224]\n";
    for (std::size_t cut = 1; cut < rest.size(); ++cut)
        CHECK(summaryOf(readLog(start + rest.substr(0, cut) + "\n      " + rest.substr(cut))) == expected);
    CHECK(summaryOf(readLog(replaced(start, "'", "\u2018") + replaced(rest, "'", "\u2019"))) == expected);
}

TEST_CASE("past a thousand errors, a log's kernels keep their sizes and lose only the errors' words")
{
    std::string log;
    for (int kernel = 0; kernel < 1002; ++kernel)
        log += fmt::format("ptxas error : Entry function 'k{}' uses too much shared data (0xd000 bytes, 0xc000 max)\n",
                           kernel);
    const Module module = readLog(log).at(0);
    CHECK(module.refusals.size() == 1000);
    CHECK(module.kernels.at(1001).regions.at(0).used == 0xd000);
    CHECK_THAT(module.notes.at(0), mentions("2 further errors"));
}

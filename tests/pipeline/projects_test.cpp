#include "support/catch.h"

#include "mapping.h"
#include "support/files.h"
#include "support/toolkits.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/system/file_times.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <future>

using namespace cuatlas;
using namespace cuatlas::test;

namespace {

/// A source with one table and a kernel that reads it.
std::string source(const std::string& name, const std::string& size)
{
    return fmt::format("__constant__ char {0}[{1}];\n__global__ void {0}Kernel(int* p) {{ *p = {0}[*p]; }}\n"
                       "void {0}Launch() {{ {0}Kernel<<<1, 1>>>(nullptr); }}\n",
                       name, size);
}

const std::string cmakeHead =
    "cmake_minimum_required(VERSION 3.20)\nset(CMAKE_CUDA_ARCHITECTURES 80 CACHE STRING \"\")\n"
    "project(p LANGUAGES CUDA)\nset(CMAKE_CUDA_SEPARABLE_COMPILATION ON)\n";

SnapshotPtr mapUntouched(const TempFolder& folder, const Request& request)
{
    const auto before = fingerprint(folder.path());
    SnapshotPtr snapshot = mapOf(request);
    CHECK(fingerprint(folder.path()) == before);
    return snapshot;
}

std::size_t compilesRun(const Snapshot& snapshot)
{
    return std::size_t(std::ranges::count_if(snapshot.commands, [](const CommandRecord& command) {
        return !command.cached && contains(command.commandLine(), "-cubin -Xptxas");
    }));
}

} // namespace

TEST_CASE("CMake: targets, a library, a preset, a launcher, generated headers and an odd path", "[toolkit]")
{
    const TempFolder temp;
    const std::string root = "my prøject/";
    temp.write(root + "CMakeLists.txt", cmakeHead + R"(
set(CMAKE_CUDA_COMPILER_LAUNCHER env)
configure_file(size.h.in ${CMAKE_SOURCE_DIR}/include/size.h)
include_directories(include)
add_library(tables STATIC tables.cu)
add_executable(one one.cu)
target_link_libraries(one tables)
add_executable(two two.cu)
)");
    temp.write(root + "CMakePresets.json", R"({"version": 3, "configurePresets": [
        {"name": "small", "generator": "Ninja", "binaryDir": "out", "cacheVariables": {"SIZE": "100"}},
        {"name": "large", "generator": "Ninja", "binaryDir": "out", "cacheVariables": {"SIZE": "40000"}}]})");
    temp.write(root + "size.h.in", "#define SIZE @SIZE@\n");
    temp.write(root + "tables.cu", "#include \"size.h\"\n" + source("table", "SIZE"));
    temp.write(root + "one.cu", source("one", "30000"));
    temp.write(root + "two.cu", source("two", "50000"));

    const SnapshotPtr small = mapUntouched(temp, {.paths = {temp.path(root)}});
    CHECK(layoutOf(*moduleIn(*small, "one").userBank()) == "one 30000, table 100");
    CHECK(layoutOf(*moduleIn(*small, "two").userBank()) == "two 50000");
    CHECK(small->choices.presets == std::vector<std::string>{"small", "large"});
    CHECK(small->choices.targets == std::vector<std::string>{"one", "tables", "two"});

    const SnapshotPtr large =
        mapUntouched(temp, {.paths = {temp.path(root)}, .settings = {.preset = "large", .targets = {"one"}}});
    CHECK(moduleIn(*large, "one").userBank()->used == 70000);
    CHECK(large->modules.size() == 3);
}

TEST_CASE("CMake: an existing build folder's settings hold, also after its build files change", "[toolkit]")
{
    const std::string generator = GENERATE("Ninja", "Unix Makefiles");
    const TempFolder temp;
    temp.write("CMakeLists.txt", cmakeHead + "add_executable(app a.cu b.cu)\n");
    temp.write("a.cu", source("a", "SIZE"));
    temp.write("b.cu", source("b", "8"));
    temp.write("c.cu", source("c", "16"));
    mustRun({"cmake", "-B", "out/debug", "-G", generator, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
             "-DCMAKE_CUDA_ARCHITECTURES=86", "-DCMAKE_CUDA_FLAGS=-DSIZE=1234"},
            temp.path());
    CHECK(layoutOf(*moduleIn(*mapUntouched(temp, {.paths = {temp.path()}}), "app", "sm_86").userBank()) ==
          "a 1234, b 8");

    temp.write("CMakeLists.txt", cmakeHead + "add_executable(app a.cu b.cu c.cu)\n");
    CHECK(layoutOf(*moduleIn(*mapUntouched(temp, {.paths = {temp.path()}}), "app", "sm_86").userBank()) ==
          "a 1234, b 8, c 16");
}

TEST_CASE("a configure that fails shows CMake's words and what to do", "[toolkit]")
{
    const TempFolder temp;
    temp.write("CMakeLists.txt",
               "cmake_minimum_required(VERSION 3.20)\nproject(p NONE)\nmessage(FATAL_ERROR \"no widget\")\n");
    const SnapshotPtr snapshot = mapOf(temp.path());
    CHECK_THAT(unreadOf(*snapshot), mentions("Fix the error") && mentions("no widget"));
    CHECK(std::ranges::count(snapshot->dependencies, temp.path("CMakeLists.txt")) == 1);
}

TEST_CASE("make: a dry run that would write leaves the tree as it was", "[toolkit]")
{
    const TempFolder temp;
    temp.write("common/flags.mk", "FLAGS = -arch=sm_80 `echo -DEXTRA=24`\n");
    temp.write(
        "app/Makefile",
        "include ../common/flags.mk\n-include made.mk\n$(shell mkdir -p obj; echo '#define SIZE 4000' > size.h)\n"
        "app: obj/a.o lib/b.o\n\tnvcc $(FLAGS) $^ -o $@\n"
        "obj/a.o: a.cu\n\tnvcc $(FLAGS) -dc $< -o $@ --keep\n"
        "lib/b.o:\n\t+touch stamp\n\t$(MAKE) -C lib\n"
        "made.mk:\n\techo 'X = 1' > $@\n");
    temp.write("app/lib/Makefile", "b.o: b.cu\n\tnvcc -arch=sm_80 -dc b.cu\n");
    temp.write("app/a.cu", "#include \"size.h\"\n" + source("a", "SIZE + EXTRA"));
    temp.write("app/lib/b.cu", source("b", "8"));

    const SnapshotPtr snapshot = mapUntouched(temp, {.paths = {temp.path("app")}});
    CHECK(layoutOf(*moduleIn(*snapshot, "app").userBank()) == "a 4024, b 8");
    CHECK(std::ranges::count(snapshot->dependencies, temp.path("common/flags.mk")) == 1);
    CHECK(std::ranges::count(snapshot->dependencies, temp.path("app/lib/Makefile")) == 1);
}

TEST_CASE("a compile error shows nvcc's words, and the other files are mapped", "[toolkit]")
{
    const TempFolder temp;
    temp.write("good.cpp", source("good", "SIZE"));
    temp.write("bad.cu", "__global__ void k() { undeclared(); }\n");
    temp.write("compile_commands.json", replaced(R"([
        {"directory": "DIR", "file": "good.cpp", "arguments": ["nvcc", "-DSIZE=64", "-x", "cu", "-c", "good.cpp"]},
        {"directory": "DIR", "file": "bad.cu", "command": "nvcc -c bad.cu -o bad.o"},
        {"directory": "DIR", "file": "host.cpp", "command": "g++ -c host.cpp"}])",
                                                 "DIR", temp.path()));
    const SnapshotPtr snapshot = mapUntouched(temp, {.paths = {temp.path()}});
    CHECK(moduleIn(*snapshot, "good.cpp").userBank()->used == 64);
    REQUIRE(snapshot->unread.size() == 1);
    CHECK(snapshot->unread[0].cause == Unread::Cause::BuildFailed);
    CHECK_THAT(snapshot->unread[0].output, mentions("identifier \"undeclared\" is undefined"));
}

TEST_CASE("loose sources have a bank each, unless they are linked", "[toolkit]")
{
    const TempFolder temp;
    Request request{.paths = {temp.write("-a.cu", source("a", "40000")), temp.write("b.cu", source("b", "SIZE"))},
                    .settings = {.architectures = {Arch{80}}, .extraFlags = {"-DSIZE=30000"}}};
    CHECK(mapUntouched(temp, request)->modules.size() == 2);
    request.link = true;
    CHECK(moduleIn(*mapOf(request), "device link").refusals.at(0).size == 70000);
}

TEST_CASE("our link without a host compile drops what the real one drops", "[toolkit]")
{
    const TempFolder temp;
    temp.write("a.cu", source("a", "40000"));
    temp.write("b.cu", "__constant__ char never[30000];\n__global__ void dead(int* p) { *p = never[*p]; }\n"
                       "namespace { __global__ void hidden() {} }\nstatic int started = (hidden<<<1, 1>>>(), 0);\n");
    const SnapshotPtr ours = mapOf({.paths = {temp.path()}, .settings = {.architectures = {Arch{80}}}, .link = true});
    mustRun({"nvcc", "-arch=sm_80", "-dc", "a.cu", "b.cu"}, temp.path());
    mustRun({"nvcc", "-arch=sm_80", "-dlink", "-cubin", "a.o", "b.o", "-o", "real.cubin"}, temp.path());
    const SnapshotPtr real = mapOf(temp.path("real.cubin"));

    CHECK(layoutOf(*moduleIn(*ours, "device link").userBank()) == layoutOf(*real->modules.at(0).userBank()));
    CHECK(moduleIn(*ours, "device link").kernels.size() == real->modules.at(0).kernels.size());
    CHECK(real->modules.at(0).userBank()->used == 40000);
}

TEST_CASE("a link on which nvlink crashes is mapped as an overflow", "[toolkit]")
{
    const TempFolder temp;
    for (const std::string name : {"a", "b"})
        temp.write(name + ".cu", fmt::format("static __constant__ char table[40000] = {{1}};\n"
                                             "__global__ void {0}(int* p) {{ *p = table[*p]; }}\n"
                                             "void start_{0}() {{ {0}<<<1, 1>>>(nullptr); }}\n",
                                             name));
    const Request request{.paths = {temp.path()}, .settings = {.architectures = {Arch{80}}}, .link = true};
    for (const SnapshotPtr& snapshot : {mapOf(request), mapOf(request)}) {
        const Module& link = moduleIn(*snapshot, "device link");
        CHECK(link.refusals.at(0).text == "Floating point exception");
        CHECK(link.userBank()->used == 80000);
        CHECK(snapshot->unread.empty());
    }
    mustRun({"nvcc", "-arch=sm_80", "-dc", "a.cu", "b.cu"}, temp.path());
    CHECK_THAT(run({"nvcc", "-arch=sm_80", "-dlink", "a.o", "b.o"}, temp.path()).err,
               mentions("Floating point exception"));
}

TEST_CASE("a PTX file that ptxas refuses keeps its kernels' real figures", "[toolkit]")
{
    const TempFolder temp;
    temp.write("a.cu", source("a", "70000"));
    mustRun({"nvcc", "-arch=sm_80", "-ptx", "a.cu"}, temp.path());
    const std::string printed = run({"nvcc", "-arch=sm_80", "-cubin", "-Xptxas", "-v", "a.ptx"}, temp.path()).err;
    const SnapshotPtr snapshot = mapOf(temp.path("a.ptx"));
    const Module& module = moduleIn(*snapshot, "a.ptx", "sm_80");
    CHECK(module.refusals.at(0).size == module.userBank()->used);
    CHECK_THAT(printed, mentions(fmt::format("Used {} registers", module.kernels.at(0).registers.value())));
}

TEST_CASE("an edit compiles only what it affects, the architecture on screen first", "[toolkit]")
{
    const TempFolder temp;
    const std::string header = temp.write("include/size.h", "#define SIZE 100\n");
    temp.write("a.cu", "#include \"size.h\"\n" + source("a", "SIZE"));
    temp.write("b.cu", source("b", "8"));
    Request request{.paths = {temp.path()}, .settings = {.architectures = {Arch{80}, Arch{90}}}, .firstArch = Arch{90}};

    // Two copies at once share the cache. The second of two runs finds files that are no longer just written.
    auto other = std::async(std::launch::async, [&] { return analyze(request); });
    CHECK(analyze(request)->modules.size() == 4);
    CHECK(other.get()->modules.size() == 4);
    analyze(request);
    const SnapshotPtr unchanged = analyze(request);
    CHECK(compilesRun(*unchanged) == 0);
    CHECK(std::ranges::count(unchanged->dependencies, header) == 1);

    temp.write("include/size.h", "#define SIZE 200\n");
    SnapshotPtr early;
    const SnapshotPtr edited =
        analyze(request, {.firstArchReady = [&](SnapshotPtr snapshot) { early = std::move(snapshot); }});
    CHECK(compilesRun(*edited) == 2);
    CHECK(architecturesOf(*early) == std::vector{Arch{90}});
    CHECK(moduleIn(*early, "a.cu").userBank()->used == 200);
}

TEST_CASE("a project's files are shown as they finish, the one on screen first", "[toolkit]")
{
    const TempFolder temp;
    for (std::size_t file = 0; file < usableCores() + 2; ++file)
        temp.write(fmt::format("a{}.cu", file), source("a", "8"));
    temp.write("z.cu", source("z", "8"));
    std::vector<SnapshotPtr> parts;
    std::vector<std::string> steps;
    const SnapshotPtr whole =
        analyze({.paths = {temp.path()}, .firstModules = {"z.cu"}, .details = Details::None},
                {.progress = [&](const Progress& now) { steps.push_back(now.done == 0 ? now.step : ""); },
                 .partReady = [&](SnapshotPtr part) { parts.push_back(std::move(part)); }});
    CHECK(std::ranges::any_of(steps, [](const std::string& step) { return step.starts_with("Compiling z.cu"); }));
    REQUIRE(!parts.empty());
    for (const SnapshotPtr& part : parts) {
        CHECK_FALSE(part->isComplete());
        CHECK(part->coverage.mapped == part->modules.size());
        CHECK(part->modules.size() + part->unread.size() == whole->modules.size());
    }
    CHECK(whole->isComplete());
}

TEST_CASE("after an edit, the source that was saved last is compiled first", "[toolkit]")
{
    const TempFolder temp;
    for (std::size_t file = 0; file < usableCores() + 2; ++file)
        temp.write(fmt::format("a{}.cu", file), source("a", "8"));
    markFileTime();
    temp.write("z.cu", source("z", "8"));
    std::stop_source stop;
    bool wasStarted = false;
    const Observer untilOneIsDone{.progress = [&](const Progress& now) {
        if (now.step.starts_with("Compiling") && now.done > 0)
            stop.request_stop();
        wasStarted |= now.done == 0 && now.step.starts_with("Compiling z.cu");
    }};
    analyze({.paths = {temp.path()}, .firstArch = Arch{80}, .details = Details::None}, untilOneIsDone,
            stop.get_token());
    CHECK(wasStarted);
}

TEST_CASE("a cancelled analysis gives no snapshot", "[toolkit]")
{
    const TempFolder temp;
    std::stop_source stop;
    const Observer cancelAtOnce{.progress = [&](const Progress&) { stop.request_stop(); }};
    CHECK(analyze({.paths = {temp.write("a.cu", source("a", "8"))}}, cancelAtOnce, stop.get_token()) == nullptr);
}

TEST_CASE("without a toolkit, a project says what is missing and its built files are mapped")
{
    const TempFolder temp;
    temp.write("a.cu", source("a", "8"));
    temp.write("built/a.o", contentsOf(fixture("binaries/second.o")));
    const NoToolkit none;
    const SnapshotPtr snapshot = mapOf(temp.path());
    CHECK_THAT(unreadOf(*snapshot), mentions("Install the toolkit"));
    CHECK(moduleIn(*snapshot, "built/a.o").kernels.size() == 1);
}

TEST_CASE("only build scripts need the user's consent")
{
    const TempFolder temp;
    CHECK_FALSE(runsBuildScripts(temp.write("a.cu", "x")));
    CHECK_FALSE(runsBuildScripts(temp.path()));
    temp.write(GENERATE("CMakeLists.txt", "Makefile", "build/compile_commands.json"), "x");
    CHECK(runsBuildScripts(temp.path()));
}

TEST_CASE("with -dlto, a file has no limit of its own, and the link is the real one", "[toolkit][releases]")
{
    // Not every 13.0 install has the library that an LTO link needs.
    const auto toolkit = std::ranges::find(allToolkits(), 129, &TestToolkit::version);
    REQUIRE(toolkit != allToolkits().end());
    const TempFolder temp;
    temp.write("a.cu", source("a", "40000") + "static __constant__ char never[30000];\n");
    temp.write(
        "Makefile",
        "link.cubin: a.cu\n\tnvcc -arch=sm_80 -dlto -dc a.cu\n\tnvcc -arch=sm_80 -dlto -dlink -cubin a.o -o $@\n");
    const SnapshotPtr ours = mapOf({.paths = {temp.path()}, .settings = {.toolkit = toolkit->folder}});
    mustRun({"sh", "-c", "PATH=$0/bin:$PATH make", toolkit->folder}, temp.path());

    REQUIRE(ours->modules.size() == 1);
    CHECK(ours->modules[0].basis == Basis::Binary);
    CHECK(layoutOf(*ours->modules[0].userBank()) ==
          layoutOf(*mapOf(temp.path("link.cubin"))->modules.at(0).userBank()));
    CHECK(mapOf(temp.path("a.o"))->modules.empty());
}

TEST_CASE("a binary that holds only PTX gets its registers from ptxas", "[toolkit]")
{
    const TempFolder temp;
    temp.write("a.cu", source("a", "64"));
    mustRun({"nvcc", "-arch=compute_80", "-fatbin", "a.cu"}, temp.path());
    const std::string printed = run({"nvcc", "-arch=sm_80", "-cubin", "-Xptxas", "-v", "a.cu"}, temp.path()).err;
    const SnapshotPtr snapshot = mapOf(temp.path("a.fatbin"));
    CHECK_THAT(printed, mentions(fmt::format("Used {} registers",
                                             snapshot->modules.at(0).kernels.at(0).registers.value_or(-1))));
}

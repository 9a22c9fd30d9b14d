#include "builds/sample.h"

#include <fmt/core.h>

namespace cuatlas::test {
namespace {

/// Nothing in it is launched, so its objects tell all that a check needs.
std::string tableIn(const std::string& name, const std::string& floats)
{
    return fmt::format(
        "#include \"sizes.h\"\n#if __has_include(\"more.h\")\n__constant__ float more[4];\n#endif\n"
        "__constant__ float {0}[{1}];\n__global__ void read_{0}(float* out) {{ *out = {0}[threadIdx.x]; }}\n",
        name, floats);
}

struct BuiltProject : Sample {
    void configure(const std::string& options, const std::string& rules = {}) const
    {
        write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\nset(CMAKE_CUDA_ARCHITECTURES 80)\n"
                                "project(p CUDA)\nfile(GLOB sources CONFIGURE_DEPENDS *.cu)\n"
                                "add_library(p STATIC ${sources})\ntarget_include_directories(p PRIVATE include)\n" +
                                    rules);
        REQUIRE(shell("cmake -B build " + options).status == 0);
    }

    void make() const { REQUIRE(shell("cmake --build build -j2").status == 0); }

    /// "a.cu 400 read, b.cu 32 compiled"
    std::string quickMap(const Words& arguments = {".", "--quick"}) const
    {
        std::string text;
        const Json map = report(arguments);
        for (const Json& module : map["modules"])
            text += fmt::format("{}{} {} {}", text.empty() ? "" : ", ", module["name"].get<std::string>(),
                                module["regions"][0]["used"].get<int>(),
                                module.contains("from_object") ? "read" : "compiled");
        return text;
    }
};

} // namespace

TEST_CASE_METHOD(BuiltProject, "an object is read only while the build's records prove it current", "[toolkit]")
{
    const std::string options = GENERATE("-G Ninja", "-G 'Unix Makefiles'");
    CAPTURE(options);
    write("include/sizes.h", "#ifndef FLOATS\n#define FLOATS 100\n#endif\n");
    write("a.cu", tableIn("a", "FLOATS"));
    write("b.cu", "__constant__ float b[8];\n");
    configure(options);
    make();
    const auto untouched = fingerprint(path());
    CHECK(quickMap() == "a.cu 400 read, b.cu 32 read");
    CHECK(fingerprint(path()) == untouched);
    CHECK(quickMap({".", "--quick", "--", "-DFLOATS=3"}) == "a.cu 12 compiled, b.cu 32 compiled");

    // The build itself would notice none of these three.
    write("more.h", "");
    CHECK(quickMap() == "a.cu 416 compiled, b.cu 32 read");
    shell("rm more.h");
    write("sizes.h", "#define FLOATS 50\n");
    CHECK(quickMap() == "a.cu 200 compiled, b.cu 32 read");
    shell("rm sizes.h && sed -i s/100/200/ include/sizes.h && touch -d yesterday include/sizes.h");
    CHECK(quickMap() == "a.cu 800 compiled, b.cu 32 read");

    configure(options, "target_compile_definitions(p PRIVATE FLOATS=5)\n");
    CHECK(quickMap() == "a.cu 20 compiled, b.cu 32 compiled");
    make();
    shell("truncate -s 2000 build/CMakeFiles/p.dir/b.cu.o");
    CHECK(quickMap() == "a.cu 20 read, b.cu 32 compiled");
}

TEST_CASE_METHOD(BuiltProject, "a run of CMake outdates an object only where it changes a header", "[toolkit]")
{
    write("sizes.h.in", "#define FLOATS @FLOATS@\n");
    write("a.cu", tableIn("a", "FLOATS"));
    const std::string rules = "configure_file(sizes.h.in ${CMAKE_SOURCE_DIR}/include/sizes.h)\n";
    configure("-G Ninja -DFLOATS=100", rules);
    make();
    configure("", rules);
    // Only the time of its creation proves that the header is the same, and not every file system keeps that.
    const bool hasBirthTime = shell("test $(stat -c %W include/sizes.h) != 0").status == 0;
    CHECK(quickMap() == (hasBirthTime ? "a.cu 400 read" : "a.cu 400 compiled"));
    configure("-DFLOATS=50", rules);
    CHECK(quickMap() == "a.cu 200 compiled");

    // This keeps both the file and an old date, so the build itself does not notice.
    make();
    shell("echo '#define FLOATS 25' >other.h && touch -d yesterday other.h");
    configure("", "execute_process(COMMAND cp -p other.h include/sizes.h WORKING_DIRECTORY ${CMAKE_SOURCE_DIR})\n");
    CHECK(quickMap() == "a.cu 100 compiled");
}

TEST_CASE_METHOD(BuiltProject, "an object is stale once a header's path leads to another file", "[toolkit]")
{
    const auto [setUp, change] = GENERATE(table<std::string, std::string>({
        {"ln -s small include", "ln -sfn large include"},
        {"ln -s small current && mkdir include && ln -s ../current/sizes.h include", "ln -sfn large current"},
        {"mv small include", "mv include small && mv large include"},
    }));
    CAPTURE(change);
    write("small/sizes.h", "#define FLOATS 100\n");
    write("large/sizes.h", "#define FLOATS 20000\n");
    write("a.cu", tableIn("a", "FLOATS"));
    REQUIRE(shell(setUp).status == 0);
    configure("-G Ninja");
    make();
    CHECK(quickMap() == "a.cu 400 read");
    REQUIRE(shell(change).status == 0);
    CHECK(check().status == 1);
    CHECK(fullestBankOf(report({"build"})) == refusedSize(shell("nvcc -Iinclude -cubin a.cu -o /dev/null")));
}

TEST_CASE("a cached compile is stale once a link on a header's path changes", "[toolkit]")
{
    const Sample sample;
    sample.write("small/sizes.h", "#define FLOATS 100\n");
    sample.write("large/sizes.h", "#define FLOATS 200\n");
    sample.write("src/a.cu", "#include \"../include/sizes.h\"\n__constant__ float a[FLOATS];\n");
    sample.shell("ln -s small include");
    CHECK(banksOf(sample.report({"src/a.cu"})) == Sizes{400});
    sample.shell("ln -sfn large include");
    CHECK(banksOf(sample.report({"src/a.cu"})) == Sizes{800});
}

TEST_CASE_METHOD(BuiltProject, "the objects of FindCUDA are read while its scripts are the same", "[toolkit]")
{
    const std::string options = GENERATE("-G Ninja -DCMAKE_BUILD_TYPE=Release", "-G 'Unix Makefiles'");
    CAPTURE(options);
    const auto describe = [&](const std::string& flags) {
        write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.10)\nproject(p CXX)\nfind_package(CUDA REQUIRED)\n"
                                "cuda_add_library(p a.cu OPTIONS -arch=sm_80 " +
                                    flags + ")\n");
    };
    describe("-DMORE=0");
    write("sizes.h", "#define FLOATS 100\n");
    write("a.cu", tableIn("a", "FLOATS + MORE"));
    REQUIRE(shell("cmake -B build " + options).status == 0);
    make();
    CHECK(quickMap() == "a.cu 400 read");
    describe("-DMORE=1");
    CHECK(quickMap() == "a.cu 404 compiled");
    describe("-DMORE=0");
    write("sizes.h", "#define FLOATS 50\n");
    CHECK(quickMap() == "a.cu 200 compiled");
}

TEST_CASE_METHOD(BuiltProject, "a header's edit is seen also where Meson has recorded no headers", "[toolkit]")
{
    write("meson.build", "project('p', 'cpp', 'cuda')\nstatic_library('p', 'a.cu')\n");
    write("sizes.h", "#define FLOATS 100\n");
    write("a.cu", tableIn("a", "FLOATS"));
    REQUIRE(shell("meson setup build && ninja -C build").status == 0);
    write("sizes.h", "#define FLOATS 50\n");
    CHECK(quickMap() == "a.cu 200 compiled");
}

TEST_CASE_METHOD(BuiltProject, "check gives the same result whether the project is built or not", "[toolkit]")
{
    write("include/sizes.h", "");
    write("a.cu", tableIn("a", "9000"));
    write("b.cu", "static __global__ void tile(float* out) { extern __shared__ float s[]; *out = s[threadIdx.x]; }\n"
                  "void start(float* out) { tile<<<1, THREADS>>>(out); }\n");
    const auto [rules, budget, status] = GENERATE(table<std::string, std::string, int>({
        {"target_compile_definitions(p PRIVATE THREADS=2048)\n", "max_registers = 200", 1},
        {"target_compile_definitions(p PRIVATE THREADS=32)\n"
         "set_target_properties(p PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_RESOLVE_DEVICE_SYMBOLS ON)\n",
         "max_constant = 35999", 1},
    }));
    configure("-G Ninja -DCMAKE_EXPORT_COMPILE_COMMANDS=ON", rules);
    const auto results = [&, &rule = budget] {
        std::vector<std::pair<int, std::string>> all;
        for (const std::string& each : Words{rule, "max_spills = 0", "max_constant = 36000"}) {
            write("cuatlas.toml", "[[budget]]\n" + each + "\n");
            const Ran ran = check();
            all.emplace_back(ran.status, ran.out + ran.err);
        }
        return all;
    };
    const auto notBuilt = results();
    CHECK(notBuilt.front().first == status);
    make();
    CHECK_THAT(quickMap(), mentions("a.cu 36000 read"));
    CHECK(results() == notBuilt);
}

TEST_CASE_METHOD(BuiltProject, "a link that fails is the answer, before the build and after it", "[toolkit]")
{
    const auto [header, rules, symbol] = GENERATE(table<std::string, std::string, std::string>({
        {"__constant__ float shared_table[64];", "target_sources(p PRIVATE c.cpp d.cpp)", "shared_table"},
        {"__global__ void fill(int* out) { *out = 1; }", "", "fill"},
        {"__device__ int missing();\nstatic __global__ void use(int* out) { *out = missing(); }\n"
         "static auto* const launched __attribute__((used)) = &use;",
         "set_target_properties(p PROPERTIES CUDA_SEPARABLE_COMPILATION ON)", "missing"},
        {"inline __global__ void fill(int* out) { *out = 1; }", "", ""},
    }));
    CAPTURE(header);
    write("sizes.h", header + "\n");
    for (const char* source : {"a.cu", "b.cu", "c.cpp", "d.cpp"})
        write(source, "#include <cuda_runtime.h>\n#include \"sizes.h\"\n");
    write("CMakeLists.txt",
          "cmake_minimum_required(VERSION 3.20)\nset(CMAKE_CUDA_ARCHITECTURES 80)\nproject(p CXX CUDA)\n"
          "include_directories(${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})\n"
          "add_library(p SHARED a.cu b.cu)\n" +
              rules + "\n");
    REQUIRE(shell("cmake -B build -G Ninja").status == 0);
    const Ran before = check();
    const Ran built = shell("cmake --build build");
    CHECK((built.status == 0) == symbol.empty());
    CHECK_THAT(built.out, mentions(symbol));
    CHECK(before.status == (symbol.empty() ? 0 : 1));
    CHECK_THAT(before.out.substr(0, before.out.find('\n')), mentions(symbol));
    CHECK(check().out == before.out);
}

TEST_CASE_METHOD(BuiltProject, "check compiles nothing where the objects suffice", "[toolkit]")
{
    write("include/sizes.h", "");
    write("a.cu", tableIn("a", "100"));
    const std::string host = write("host", "#!/bin/sh\ntest ! -e \"$0.off\" && exec g++ \"$@\"\n");
    configure("-G Ninja -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DCMAKE_CUDA_HOST_COMPILER=" + host);
    make();
    write("host.off", "");
    CHECK(check().status == 0);
    CHECK(cuatlas({"report", "."}).status == 2);
}

} // namespace cuatlas::test

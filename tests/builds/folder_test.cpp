#include "sample.h"

#include <filesystem>

using namespace cuatlas::test;

namespace {

const std::string cmakeBuild = "cmake -B b >/dev/null && cmake --build b";

void checkOverflow(const Sample& sample, const Words& arguments, const std::string& realBuild)
{
    const auto before = fingerprint(sample.path());
    const Ran checked = sample.check(arguments);
    INFO(checked.out + checked.err);
    CHECK(checked.status == 1);
    CHECK_THAT(checked.out, !mentions("/mirror/"));
    const Json report = sample.report(arguments);
    CHECK(report["complete"] == true);
    CHECK(fingerprint(sample.path()) == before);
    CHECK(fullestBankOf(report) == refusedSize(sample.shell(realBuild)));
}

} // namespace

TEST_CASE("a folder's map has the size at which its real build fails", "[toolkit]")
{
    const auto [name, realBuild] = GENERATE(table<std::string, std::string>({
        {"cd-make", "make"},
        {"export", "make"},
        {"ewp", "make"},
        {"nvcc-wrapper", "make"},
        {"two-gencodes", "make"},
        {"make-loop-rdc", "make"},
        {"findcuda", cmakeBuild},
        {"cmake-custom-ptx", cmakeBuild},
        {"meson-flags", "meson setup b && ninja -C b"},
        {"setup-py-flags", "python3 setup.py build_ext"},
        {"one-source-twice", "nvcc -DN=20000 -c a.cu"},
    }));
    INFO(name);
    Sample sample(name);
    // Debian's Python is the one that has setuptools.
    sample.variables = {"PATH=/usr/bin:" + std::string(std::getenv("PATH"))};
    checkOverflow(sample, {"."}, realBuild);
}

TEST_CASE("one file or a subfolder gets its project's flags", "[toolkit]")
{
    const Sample sample("one-file-no-flags");
    checkOverflow(sample, {GENERATE("src/k.cu", "src")}, "nvcc -DN=20000 -c src/k.cu");
    CHECK(sample.check({"--no-project", "src/k.cu"}).status == 0);
}

TEST_CASE("an option that leaves CUDA out is named, and --set turns it on", "[toolkit]")
{
    const Sample sample("cmake-option-off");
    const Ran off = sample.check();
    CHECK(off.status == 2);
    CHECK_THAT(off.out + off.err, mentions("--set P_CUDA=ON"));
    CHECK(sample.report()["complete"] == false);
    checkOverflow(sample, {".", "--set", "P_CUDA=ON"}, "cmake -B b -DP_CUDA=ON && cmake --build b");
}

TEST_CASE("a build folder's settings are all kept", "[toolkit]")
{
    SECTION("the compiler")
    {
        const Sample sample("cmake-cuda-compiler-dropped");
        REQUIRE(sample.shell("cmake -B build -DCMAKE_CUDA_COMPILER=nvcc").status == 0);
        CHECK(sample.check().status == 0);
    }
    SECTION("a toolchain file in that folder, for a project whose top file is in src")
    {
        const Sample sample;
        sample.write("src/CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\nproject(p CUDA)\n"
                                           "add_library(a a.cu)\ntarget_compile_definitions(a PRIVATE N=${SIZE})\n");
        sample.write("src/a.cu", tableSource("a", "N"));
        sample.write("build/generators/toolchain.cmake", "set(SIZE 20000)\n");
        REQUIRE(sample.shell("cmake -S src -B build --toolchain $PWD/build/generators/toolchain.cmake").status == 0);
        checkOverflow(sample, {"."}, "cmake --build build");
    }
}

TEST_CASE("of several configurations, one is mapped and named", "[toolkit]")
{
    const Sample sample("multi-config");
    REQUIRE(sample.shell("cmake -B build -G 'Ninja Multi-Config' -DCMAKE_EXPORT_COMPILE_COMMANDS=ON").status == 0);
    const Json debug = sample.report();
    CHECK(fullestBankOf(debug) == 800);
    CHECK_THAT(debug["notes"].dump(), mentions("configuration Debug"));
    checkOverflow(sample, {".", "--config", "Release"}, "cmake --build build --config Release");
}

TEST_CASE("a preset from an included file, with ninja as its make program, and a generated source", "[toolkit]")
{
    const Sample sample;
    sample.write("CMakePresets.json", R"({"version": 4, "include": ["more.json"]})");
    sample.write("more.json", R"({"version": 4, "configurePresets": [{"name": "default", "generator": "Ninja",
        "binaryDir": "${sourceDir}/b", "cacheVariables": {"CMAKE_MAKE_PROGRAM": "ninja", "SIZE": "20000"}}]})");
    sample.write("a.in", tableSource("a", "COUNT"));
    sample.write("CMakeLists.txt",
                 "cmake_minimum_required(VERSION 3.20)\nproject(p CUDA)\n"
                 "add_custom_command(OUTPUT a.cu COMMAND sed s/COUNT/${SIZE}/ ${CMAKE_SOURCE_DIR}/a.in > a.cu)\n"
                 "add_library(a a.cu)\n");
    checkOverflow(sample, {"."}, "cmake --preset default && cmake --build b");
}

TEST_CASE("make: what only the shell or a generator knows", "[toolkit]")
{
    const Sample sample;
    sample.write("a.cu", "#if __has_include(\"size.h\")\n#include \"size.h\"\n#endif\n" + tableSource("a", "N"));
    sample.write("SIZE", "20000\n");
    sample.write("one.txt", "-c\n");
    sample.write("two.txt", "-DN=20000\n");
    sample.write("print.c", "#include <stdio.h>\nint main(void) { puts(\"#define N 20000\"); }\n");
    sample.write("small.mk", "all:\n\tnvcc -DN=1 -c b.cu\n");
    sample.write("sub/Makefile", "all:\n\t@nvcc -DN=20000 -c ../a.cu\n");
    const std::string recipe =
        GENERATE(as<std::string>(), "nvcc -DN=`cat SIZE` -c a.cu", "@$(MAKE) -s --no-print-directory -C sub",
                 "$(MAKE) -f small.mk\n\tnvcc -DN=20000 -c a.cu", "nvcc --options-file one.txt,two.txt a.cu",
                 "cc -c print.c && cc print.o -o print && ./print >size.h && nvcc -c a.cu",
                 "mkdir -p o\n\tnvcc -DN=10000 -dc -odir o a.cu b.cu\n\tnvcc -dlink o/a.o o/b.o");
    INFO(recipe);
    sample.write("b.cu", tableSource("b", "N"));
    sample.write("Makefile", "all:\n\t" + recipe + "\n");
    checkOverflow(sample, {"."}, "make");
}

TEST_CASE("architectures in NVCC_APPEND_FLAGS are the build's", "[toolkit]")
{
    Sample sample;
    sample.write("a.cu",
                 "#if __CUDA_ARCH__ == 900\n#define N 20000\n#else\n#define N 1\n#endif\n" + tableSource("a", "N"));
    sample.write("Makefile", "all:\n\tnvcc -c a.cu\n");
    sample.variables = {"NVCC_APPEND_FLAGS=-gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=sm_90"};
    checkOverflow(sample, {"."}, "make");
}

TEST_CASE("a link with any plain host object drops no unread table", "[toolkit][releases]")
{
    const Sample sample;
    for (const std::string name : {"a", "b"})
        sample.write(name + ".cu", "__constant__ float unread_" + name + "[10000];\n" + tableSource(name, "1"));
    sample.write("host.cpp", "int main() {}\n");
    sample.write("whole.cu", "__global__ void whole() {}\n");
    const std::string others = GENERATE(as<std::string>(), "", "host.o", "libhost.a", "whole.o", "-lcudart_static");
    INFO(others);
    sample.write("Makefile", "all:\n\tnvcc -dc a.cu b.cu\n\tnvcc -c whole.cu\n\tc++ -c host.cpp\n"
                             "\tar rc libhost.a host.o\n\tnvcc -dlink a.o b.o " +
                                 others + "\n");
    const Words arguments{".", "--toolkit", defaultToolkit().folder};
    const int status = sample.check(arguments).status;
    CHECK(status == (sample.shell("make").status == 0 ? 0 : 1));
    // Now the objects are there to be looked at.
    CHECK(sample.check(arguments).status == status);
}

TEST_CASE("a link finds the archives that nvlink is told of in other ways", "[toolkit]")
{
    const Sample sample;
    sample.write("a.cu", "__device__ int f(int);\n__constant__ char ta[400];\n"
                         "__global__ void k(int* p) { *p = ta[*p] + f(*p); }\nvoid start() { k<<<1, 1>>>(0); }\n");
    sample.write("b.cu", "__constant__ char tb[65400];\n__device__ int f(int i) { return tb[i]; }\n");
    const auto [head, flags] = GENERATE(table<std::string, std::string>({{"", "-Xnvlink -L.,-lb"},
                                                                         {"", "-Xnvlink -l -Xnvlink b -L."},
                                                                         {"", "--nvlink-options=-v,libb.a"},
                                                                         {"export LIBRARY_PATH=.\n", "-lb"}}));
    INFO(head + flags);
    sample.write("Makefile", head + "dl.o: a.o libb.a\n\tnvcc -dlink a.o " + flags +
                                 " -o $@\n%.o: %.cu\n\tnvcc -dc $<\nlibb.a: b.o\n\tar rc $@ $^\n");
    const std::int64_t mapped = fullestBankOf(sample.report());
    CHECK(mapped == refusedSize(sample.shell("make")));
}

TEST_CASE("a link with -dlto that defines a name twice says so", "[toolkit]")
{
    const Sample sample;
    for (const std::string name : {"a", "b"})
        sample.write(name + ".cu", "__constant__ char twice[400];\n" + tableSource(name, "1"));
    sample.write("Makefile", "all:\n\tnvcc -arch=sm_80 -dlto -dc a.cu b.cu\n\tnvcc -arch=sm_80 -dlto -dlink a.o b.o\n");
    const Ran checked = sample.check();
    CHECK(checked.status == 1);
    CHECK_THAT(checked.out, mentions("Does not link: twice is defined in a.cu and b.cu"));
}

TEST_CASE("the cache folder may be spelled in any way", "[toolkit]")
{
    Sample sample;
    sample.write("a.cu", tableSource("a", "100"));
    sample.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\nproject(p CUDA)\nadd_library(a a.cu)\n");
    sample.variables = {"XDG_CACHE_HOME=" + sample.path("../cache/")};
    CHECK(banksOf(sample.report()) == Sizes{400});
}

TEST_CASE("Autotools", "[toolkit]")
{
    const Sample sample;
    sample.write("configure.ac", "AC_INIT([p], [1])\nAM_INIT_AUTOMAKE([foreign])\n"
                                 "AC_ARG_WITH([size], [AS_HELP_STRING([--with-size=N], [floats])], [], [with_size=1])\n"
                                 "AC_DEFINE_UNQUOTED([N], [$with_size], [Floats])\nAC_CONFIG_HEADERS([config.h])\n"
                                 "AC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n");
    sample.write("Makefile.am", "all-local: a.o\na.o: a.cu\n\tnvcc -c $<\n");
    sample.write("a.cu", "#include \"config.h\"\n" + tableSource("a", "N"));
    CHECK(banksOf(sample.report()) == Sizes{4});
    checkOverflow(sample, {".", "--set", "with-size=20000"}, "autoreconf -i && ./configure --with-size=20000 && make");
}

TEST_CASE("each unit names its own compiler, and clang is one", "[toolkit]")
{
    const Sample sample;
    sample.write("a.cu", tableSource("a", "10"));
    sample.write("b.cu", "__attribute__((constant)) float table[20000];\n"
                         "__attribute__((global)) void read(float* out, int at) { *out = table[at]; }\n");
    sample.write("Makefile",
                 "all:\n\tnvcc -c a.cu\n\tclang++-19 -nocudainc -nocudalib --cuda-gpu-arch=sm_80 --cuda-path=" +
                     defaultToolkit().folder + " -c b.cu\n");
    const Json modules = sample.report()["modules"];
    REQUIRE(modules.size() == 2);
    for (const Json& module : modules)
        CHECK_THAT(module["compiler"].get<std::string>(), mentions(module["name"] == "a.cu" ? "nvcc 1" : "clang 19"));
    checkOverflow(sample, {"."}, "make");
}

TEST_CASE("--toolkit replaces the headers too", "[toolkit][releases]")
{
    const Sample sample("toolkit-headers");
    for (const TestToolkit& toolkit : allToolkits()) {
        // The table has CUDART_VERSION bytes.
        const int version = toolkit.version / 10 * 1000 + toolkit.version % 10 * 10;
        CHECK(banksOf(sample.report({".", "--set", "CUDA=" + defaultToolkit().folder, "--toolkit", toolkit.folder})) ==
              Sizes{version});
    }
}

TEST_CASE("sources of another build are named, and fail nothing", "[toolkit]")
{
    const Sample sample("setup-py-beside-cmake");
    const Ran ran = sample.check();
    CHECK(ran.status == 0);
    CHECK_THAT(ran.out + ran.err, mentions("ext.cu") && mentions("setup.py"));
    CHECK(sample.report()["sources"]["not_built"] == Json{"ext.cu"});
}

TEST_CASE("no view says that it fits while a source is not mapped", "[toolkit]")
{
    const Sample sample("partial-fits");
    CHECK(sample.check().status == 2);
    const Json report = sample.report();
    CHECK(report["complete"] == false);
    CHECK(report["sources"]["total"] == 2);
    CHECK(report["sources"]["mapped"] == 1);
    for (const char* format : {"text", "markdown", "html", "svg"}) {
        INFO(format);
        const Ran ran = sample.cuatlas({"report", ".", "--format", format});
        CHECK_THAT(ran.out, mentions("1 of 2 CUDA sources mapped") && !mentions("Fits"));
        CHECK_THAT(ran.err, mentions("which is in other/"));
    }
    // The next step works.
    CHECK(sample.check({".", "--", "-I" + sample.path("other")}).status == 1);
}

TEST_CASE("an overflow is reported though another source is not mapped", "[toolkit]")
{
    const Sample sample("partial-fits");
    sample.write("over.cu", tableSource("over", "20000"));
    CHECK(sample.check().status == 1);
}

TEST_CASE("equal errors are said once", "[toolkit]")
{
    const Sample sample;
    for (const std::string name : {"a", "b", "c", "d", "e"})
        sample.write(name + ".cu", "#include <absent.h>\n");
    const Ran ran = sample.check();
    CHECK(ran.status == 2);
    CHECK(ran.err.find("it includes absent.h") != std::string::npos);
    CHECK(ran.err.find("it includes absent.h") == ran.err.rfind("it includes absent.h"));
    CHECK(std::ranges::count(ran.err, '\n') < 12);
}

TEST_CASE("an architecture that the toolkit has dropped leads to one that has it", "[toolkit][releases]")
{
    const auto newest = std::ranges::max(allToolkits(), {}, &TestToolkit::version);
    const auto oldest = std::ranges::min(allToolkits(), {}, &TestToolkit::version);
    Sample sample;
    sample.write("a.cu", tableSource("a", "10"));
    sample.write("Makefile", "all:\n\t" + newest.nvcc() + " -arch=sm_52 -c a.cu\n");
    sample.variables = {"CUDA_PATH=" + oldest.folder, "CUATLAS_NO_TOOLKIT_SEARCH=1"};
    const Ran ran = sample.check();
    CHECK(ran.status == 2);
    CHECK_THAT(ran.err, mentions("cannot compile for sm_52") && mentions("would serve: pass --toolkit"));
    CHECK(sample.check({".", "--toolkit", oldest.folder}).status == 0);
}

TEST_CASE("a device link for an older architecture than its files links nothing", "[toolkit]")
{
    const Sample sample;
    sample.write("a.cu", tableSource("a", "10000"));
    sample.write("b.cu", tableSource("b", "10000"));
    sample.write("Makefile", "all:\n\tnvcc -arch=sm_80 -dc a.cu b.cu\n\tnvcc -arch=sm_75 -dlink a.o b.o\n");
    const Json report = sample.report();
    CHECK(banksOf(report) == Sizes{40000, 40000});
    CHECK_THAT(report["notes"].dump(), mentions("leaves out the code for sm_80"));
    CHECK(refusedSize(sample.shell("make")) == 0);
}

TEST_CASE("a C++ file, or a folder of them, is mapped where its project compiles it as CUDA", "[toolkit]")
{
    const Sample sample("nvcc-wrapper");
    sample.write("src/small.cpp", tableSource("small", "10"));
    sample.write("src/host.cpp", "int main() {}\n");
    sample.write("Makefile",
                 "all:\n\t./nvcc_wrapper -c big.cpp\n\t./nvcc_wrapper -c src/small.cpp\n\tc++ -c src/host.cpp\n");
    CHECK(banksOf(sample.report({"src"})) == Sizes{40});
    CHECK(sample.check({"big.cpp"}).status == 1);
    const Ran host = sample.check({"src/host.cpp"});
    CHECK(host.status == 2);
    CHECK_THAT(host.err, mentions("does not compile it as CUDA"));
}

TEST_CASE("a build folder's binaries stand for it only while they are current", "[toolkit]")
{
    const Sample sample;
    sample.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\nproject(p CUDA)\nadd_library(p a.cu)\n");
    sample.write("a.cu", "#include \"n.h\"\n" + tableSource("a", "N"));
    sample.write("n.h", "#define N 100\n");
    const std::string generator = GENERATE("Ninja", "'Unix Makefiles'");
    REQUIRE(sample.shell("cmake -B b -G " + generator + " && cmake --build b").status == 0);
    CHECK(!sample.report({"b"}).contains("sources"));
    sample.write("n.h", "#define N 20000\n");
    CHECK(fullestBankOf(sample.report({"b"})) == 80000);
}

TEST_CASE("a failed build is not passed for the binaries that it left", "[toolkit]")
{
    const Sample sample;
    sample.write("CMakeLists.txt",
                 "cmake_minimum_required(VERSION 3.20)\nproject(p CUDA)\nadd_library(good a.cu)\n"
                 "add_library(bad b.cpp)\nset_source_files_properties(b.cpp PROPERTIES LANGUAGE CUDA)\n"
                 "add_dependencies(bad good)\n");
    sample.write("a.cu", tableSource("a", "100"));
    sample.write("b.cpp", tableSource("b", "20000"));
    const std::string generator = GENERATE("Ninja", "'Ninja Multi-Config'");
    REQUIRE(sample.shell("cmake -B b -G " + generator + " && ! cmake --build b").status == 0);
    CHECK(sample.check({"b"}).status == 1);
}

TEST_CASE("--link takes the objects of a folder, and host objects beside them", "[toolkit]")
{
    const Sample sample("multi-config");
    REQUIRE(sample.shell("mkdir o && cd o && nvcc -dc ../a.cu ../b.cu && c++ -c ../main.cpp").status == 0);
    CHECK(sample.check({"o"}).status == 2);
    CHECK(sample.check({"--link", "o"}).status == 1);
    CHECK(sample.check({"--link", "o/a.o", "o/b.o", "o/main.o"}).status == 1);
}

TEST_CASE("a .cu file that another includes stands for that one", "[toolkit]")
{
    const Sample sample;
    sample.write("tables.cu", tableSource("a", "N"));
    sample.write("main.cu", "#include \"tables.cu\"\n");
    sample.write("Makefile", "all:\n\tnvcc -DN=20000 -c main.cu\n");
    checkOverflow(sample, {"tables.cu"}, "make");
}

TEST_CASE("a recipe that fails in our copy hides no second compile of a source", "[toolkit]")
{
    const Sample sample;
    sample.write("a.cu", tableSource("a", "N"));
    sample.write("Makefile",
                 "all:\n\tnvcc -DN=1 -c a.cu\n\ttouch " + sample.outside("stamp") + "\n\tnvcc -DN=20000 -c a.cu\n");
    const Ran ran = sample.check({".", "--set", "TYPO=1"});
    CHECK(ran.status == 2);
    CHECK_THAT(ran.err, mentions("No makefile names the variable TYPO"));
}

TEST_CASE("a fix is tried also where the build runs in a folder that only our copy has", "[toolkit]")
{
    const Sample sample("meson-flags");
    const Ran tried = sample.cuatlas({"try", "."});
    INFO(tried.err);
    CHECK(tried.status == 0);
    CHECK_THAT(tried.out, mentions("--- a/k.cu"));
}

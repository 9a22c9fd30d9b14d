#include "sample.h"
#include "support/faults.h"

#include <QProcess>

#include <csignal>
#include <filesystem>

using namespace cuatlas::test;
namespace fs = std::filesystem;

namespace {

struct TwoTables : Sample {
    explicit TwoTables(const std::string& compile = "nvcc -c")
    {
        write("a.cu", tableSource("a", "100"));
        write("b.cu", tableSource("b", "200"));
        write("Makefile", "all: a.o b.o\n%.o: %.cu\n\t" + compile + " $< -o $@\n");
    }
};

} // namespace

TEST_CASE("build keeps the command's input, output and exit status")
{
    const Sample sample;
    const Ran ran =
        run({cuatlasProgram, "build", "--", "sh", "-c", "cat; echo to-err >&2; exit 7"}, sample.path(), "in\n");
    CHECK(ran.status == 7);
    CHECK(ran.out == "in\n");
    CHECK(ran.err.starts_with("to-err\n"));
    CHECK_THAT(ran.err, mentions("it started no CUDA compile"));
    CHECK(sample.build({"no-such-program"}).status == 127);
    CHECK(sample.build({"sh", "-c", "kill -SEGV $$"}).status == -1);
}

TEST_CASE("a fault of ours does not break the build")
{
    Sample sample;
    sample.variables = {"XDG_CACHE_HOME=" + sample.write("file", "")};
    const Ran ran = sample.build({"touch", "made"});
    CHECK(ran.status == 0);
    CHECK(fs::exists(sample.path("made")));
    CHECK_THAT(ran.err, mentions("the build was not watched"));
}

TEST_CASE("without --, build is the name of a folder")
{
    const Sample sample;
    fs::create_directory(sample.path("build"));
    fs::copy_file(fixture("binaries/whole.so"), sample.path("build/whole.so"));
    QProcess window;
    window.setWorkingDirectory(QString::fromStdString(sample.path()));
    window.start("env", {"-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", "-u", "QT_QPA_PLATFORM",
                         QString::fromStdString(cuatlasProgram), "build"});
    REQUIRE(window.waitForFinished());
    CHECK_THAT(window.readAllStandardError().toStdString(), mentions("display"));
}

TEST_CASE("a build that fails is mapped, by any path to the compiler", "[toolkit]")
{
    const auto [name, command] = GENERATE(table<std::string, Words>({
        {"cd-make", {"make"}},
        {"ewp", {"make"}},
        {"nvcc-wrapper", {"make", "-j2"}},
        {"two-gencodes", {"make"}},
        {"make-loop-rdc", {"make"}},
        {"export", {"env", "-i", "PATH=" + std::string(std::getenv("PATH")), "make"}},
        {"multi-config", {"sh", "-c", "cmake -B b -G Ninja -DCMAKE_BUILD_TYPE=Release && ninja -C b"}},
    }));
    INFO(name);
    const Sample sample(name);
    const Ran ran = sample.build(command);
    INFO(ran.err);
    CHECK(ran.status != 0);
    CHECK(fullestBankOf(sample.built()) == refusedSize(ran));
}

TEST_CASE("a build is mapped with no second compile, though it deletes its folder", "[toolkit]")
{
    const Sample sample;
    sample.write("a.cu", tableSource("a", "100"));
    const Ran ran =
        sample.build({"sh", "-c", "mkdir t && cd t && cp ../a.cu copy.cu && nvcc -c copy.cu && cd .. && rm -r t"});
    CHECK(ran.status == 0);
    CHECK(banksOf(sample.built()) == Sizes{400});
}

TEST_CASE("build makes the same objects, and keeps the user's own LD_PRELOAD", "[toolkit]")
{
    TwoTables sample("nvcc -cubin");
    sample.write("own.c", "int getuid(void) { return 4242; }\nint geteuid(void) { return 4242; }\n");
    REQUIRE(sample.shell("cc -shared -fPIC own.c -o own.so && make a.o && mv a.o bare").status == 0);
    sample.variables = {"LD_PRELOAD=" + sample.path("own.so")};
    CHECK(sample.build({"sh", "-c", "id -u && LD_PRELOAD=$PWD/own.so make -s -j2"}).out == "4242\n");
    CHECK(banksOf(sample.built()) == Sizes{400, 800});
    CHECK(contentsOf(sample.path("a.o")) == contentsOf(sample.path("bare")));
}

TEST_CASE("what was up to date, or came from ccache, is taken from its object", "[toolkit]")
{
    const bool cached = GENERATE(false, true);
    const TwoTables sample(cached ? "ccache nvcc -c" : "nvcc -c");
    REQUIRE(sample.shell(cached ? "make && rm a.o b.o" : "make a.o").status == 0);
    REQUIRE(sample.build({"make"}).status == 0);
    const Json report = sample.built();
    CHECK(banksOf(report) == Sizes{400, 800});
    CHECK(report["complete"] == true);
    CHECK(report["sources"]["mapped"] == 2);
}

TEST_CASE("what a failed build did not reach is named as not seen", "[toolkit]")
{
    const TwoTables sample;
    sample.write("Makefile", "all:\n\tnvcc -c a.cu\n\tfalse\n\tnvcc -c b.cu\n");
    const Ran ran = sample.build({"make"});
    CHECK(ran.status == 2);
    CHECK(sample.built()["complete"] == false);
    CHECK_THAT(ran.err, mentions("b.cu"));
    CHECK(sample.check().status == 2);
}

TEST_CASE("opening the folder later uses the recorded commands, until they are outdated", "[toolkit]")
{
    const Sample sample;
    sample.write("a.cu", "#include \"n.h\"\n" + tableSource("a", "N * FACTOR"));
    sample.write("n.h", "#define N 100\n");
    sample.write("go", "#!/bin/sh\nnvcc -DFACTOR=$1 -c a.cu\n");
    REQUIRE(sample.build({"./go", "2"}).status == 0);
    fs::remove(sample.path("a.o"));
    CHECK(banksOf(sample.report()) == Sizes{800});
    CHECK(sample.check().status == 0);

    sample.write("n.h", "#define N 10000\n");
    CHECK(sample.check().status == 1);
    CHECK(sample.cuatlas({"try", "."}).status == 0);

    sample.write("n.h", "#define N 100\n");
    sample.write("go", "#!/bin/sh\nnvcc -DFACTOR=${1}00 -c a.cu\n");
    const Ran outdated = sample.check();
    CHECK(outdated.status == 2);
    CHECK_THAT(outdated.err, mentions("go has changed") && mentions("cuatlas build -- ./go 2"));
}

TEST_CASE("a recorded make is asked again, with its variables, once its Makefile changes", "[toolkit]")
{
    const Sample sample;
    sample.write("a.cu", tableSource("a", "N"));
    sample.write("Makefile", "N = 1\na.o:\n\tnvcc -DN=$(N) -c a.cu\n");
    REQUIRE(sample.build({"make", "-j2", "N=200"}).status == 0);
    CHECK(banksOf(sample.report()) == Sizes{800});
    CHECK(banksOf(sample.report({".", "--no-recording"})) == Sizes{4});
    sample.write("Makefile", "N = 1\na.o:\n\tnvcc -DN=$(N)00 -c a.cu\n");
    CHECK(banksOf(sample.report()) == Sizes{80000});
}

TEST_CASE("an interrupt reaches the build, and ends cuatlas as it ends the build")
{
    const Sample sample;
    const std::string script =
        sample.write("go", "#!/bin/sh\ntrap 'kill $!; exit 9' INT\nsleep 600 &\necho ready\nwait\n");
    QProcess build;
    build.start("env", {"--default-signal=INT", QString::fromStdString(cuatlasProgram), "build", "--",
                        QString::fromStdString(script)});
    REQUIRE(build.waitForReadyRead());
    kill(pid_t(build.processId()), SIGINT);
    REQUIRE(build.waitForFinished());
    CHECK(build.exitCode() == 9);
}

TEST_CASE("a build that failed is never on record as whole", "[toolkit]")
{
    const Words command = GENERATE(Words{"make"}, Words{"sh", "-c", "make 2>&1 | tee log"});
    const Sample sample;
    sample.write("a.cu", "#include \"n.h\"\n" + tableSource("a", "N * FACTOR"));
    sample.write("n.h", GENERATE("#define N 20000\n", "#define N 100\n#define HOST_ERROR\n"));
    sample.write("main.c", "#include \"n.h\"\n#ifdef HOST_ERROR\n#error\n#endif\n");
    sample.write("Makefile",
                 "all:\n\tnvcc -DFACTOR=1 -c a.cu -o f.o\n\tcc -c main.c\n\tnvcc -DFACTOR=2 -c a.cu -o d.o\n");
    sample.build(command);
    CHECK(sample.built()["complete"] == false);
    sample.write("n.h", "#define N 10000\n");
    CHECK(sample.check().status != 0);
}

TEST_CASE("a build of one part does not come to stand for the folder", "[toolkit]")
{
    const TwoTables sample;
    sample.write("Makefile", "all: a.o b.o\npart: a.o\n%.o: %.cu\n\tnvcc -c $<\n");
    const auto [recordsWhole, part] = GENERATE(table<bool, Words>({
        {true, {"make", "-B", "part"}},
        {false, {"make", "a.o"}},
        {false, {"nvcc", "-c", "a.cu"}},
    }));
    if (recordsWhole)
        REQUIRE(sample.build({"make"}).status == 0);
    REQUIRE(sample.build(part).status == 0);
    sample.write("b.cu", tableSource("b", "20000"));
    CHECK(sample.check().status == 1);
}

TEST_CASE("a build in which nothing was seen leaves no earlier report to pass", "[toolkit]")
{
    const TwoTables sample;
    const std::string report = sample.outside("map.json");
    REQUIRE(sample.cuatlas({"build", "-o", report, "--", "make"}).status == 0);
    CHECK(sample.check({report}).status == 0);
    CHECK(sample.cuatlas({"build", "-o", report, "--", "false"}).status == 1);
    CHECK(sample.check({report}).status == 2);
}

#include "program.h"
#include "support/catch.h"
#include "support/faults.h"

#include <QProcess>

#include <sys/stat.h>

#include <csignal>
#include <filesystem>
#include <fstream>

using namespace cuatlas::test;
namespace fs = std::filesystem;

namespace {

const std::string source = "__constant__ float lut[100];\n__global__ void k(float* p) { p[0] = lut[threadIdx.x]; }\n";
const std::string trueVerdict = "Fits: 65,136 of 65,536 bytes free\n";
const std::string hang = "sleep 600 & sleep 600";

/// A source file, and a cache folder of its own.
struct Bench {
    Bench() { folder.write("project/a.cu", source); }

    Words command(const Words& before, const Words& arguments) const
    {
        Words words{"env", "-u", "DISPLAY", "XDG_CACHE_HOME=" + cache};
        words.insert(words.end(), before.begin(), before.end());
        words.push_back(cuatlasProgram);
        words.insert(words.end(), arguments.begin(), arguments.end());
        words.insert(words.end(), {"--arch", "sm_80", folder.path("project")});
        return words;
    }

    Ran report(const Words& before = {}, const std::string& toolkit = defaultToolkit().folder) const
    {
        return run(command(before, {"report", "--toolkit", toolkit}));
    }

    void makeItACMakeProject() const
    {
        folder.write("project/CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\nproject(a CUDA)\n"
                                               "file(WRITE ${CMAKE_BINARY_DIR}/size.h \"#define SIZE 100\")\n"
                                               "add_library(a a.cu)\ninclude_directories(${CMAKE_BINARY_DIR})\n");
        folder.write("project/a.cu", "#include \"size.h\"\n__constant__ float lut[SIZE];\n");
    }

    /// What a fault must leave behind: no scratch folder, and a cache that gives the true map.
    void checkUnharmed(const std::string& toolkit = defaultToolkit().folder) const
    {
        const std::string scratch = cache + "/cuatlas/scratch";
        CHECK((!fs::exists(scratch) || fs::is_empty(scratch)));
        const Ran ran = report({}, toolkit);
        CHECK(ran.out.starts_with(trueVerdict));
        CHECK(ran.err.empty());
    }

    TempFolder folder;
    std::string cache = folder.path("cache");
};

void checkRefusal(const Ran& ran, const std::string& cause)
{
    CHECK(ran.status == 2);
    CHECK(ran.out.empty());
    CHECK_THAT(ran.err, mentions(cause));
}

} // namespace

TEST_CASE("nvcc or one of its tools is killed", "[toolkit]")
{
    const std::string limitError =
        "echo 'ptxas error   : File uses too much global constant data (0x10100 bytes, 0x10000 max)'";
    const auto [fault, cause] = GENERATE_COPY(table<std::string, std::string>({
        {"sleep 600 & kill -KILL $PPID", "nvcc was ended by a signal (Killed)"},
        // What it printed before it died must not be cached as the answer.
        {limitError + "; kill -TERM $PPID", "nvcc was ended by a signal (Terminated)"},
    }));
    const Bench bench;
    const FaultyToolkit toolkit(fault);
    checkRefusal(bench.report({}, toolkit.folder()), cause);
    CHECK(comesTrue([&] { return toolkit.processes().empty(); }));
    toolkit.mend();
    bench.checkUnharmed(toolkit.folder());
}

TEST_CASE("the host compiler that the real nvcc runs is killed", "[toolkit]")
{
    const Bench bench;
    const std::string compiler =
        bench.folder.write("g++", "#!/bin/sh\ncase \"$*\" in *a.cu*) kill -KILL $$ ;; esac\nexec g++ \"$@\"\n");
    fs::permissions(compiler, fs::perms::owner_all);
    checkRefusal(bench.report({"NVCC_APPEND_FLAGS=-ccbin=" + compiler}),
                 "was killed, as happens when the machine runs out of memory");
    bench.checkUnharmed();
}

TEST_CASE("nvcc hangs", "[toolkit]")
{
    const Bench bench;
    const FaultyToolkit toolkit(hang, GENERATE("-cubin", "--version"));
    checkRefusal(bench.report({"CUATLAS_TIMEOUT_SECONDS=1"}, toolkit.folder()), "took too long and was stopped");
    CHECK(comesTrue([&] { return toolkit.processes().empty(); }));
    toolkit.mend();
    bench.checkUnharmed(toolkit.folder());
}

TEST_CASE("a command or the window is interrupted in mid-job", "[toolkit]")
{
    const auto [arguments, hangsOn, signal] = GENERATE(table<Words, std::string, int>({
        {{"report"}, "-cubin", SIGINT},
        {{"check"}, "--version", SIGTERM},
        {{"diff", "--example"}, "-cubin", SIGINT},
        {{"compare"}, "-cubin", SIGHUP},
        {{}, "-cubin", SIGINT},
        {{}, "--version", SIGTERM},
    }));
    const Bench bench;
    const FaultyToolkit toolkit(hang, hangsOn);
    QStringList words;
    for (const std::string& word : bench.command({"QT_QPA_PLATFORM=offscreen"}, arguments))
        words << QString::fromStdString(word);
    QProcess process;
    process.start(words.front(), words.mid(1) << "--toolkit" << QString::fromStdString(toolkit.folder()));
    REQUIRE(comesTrue([&] { return toolkit.runs("sleep"); }));
    kill(pid_t(process.processId()), signal);
    REQUIRE(process.waitForFinished());
    CHECK(process.exitStatus() == QProcess::NormalExit);
    CHECK(process.exitCode() == 130);
    CHECK(process.readAllStandardOutput().isEmpty());
    CHECK(comesTrue([&] { return toolkit.processes().empty(); }));
    toolkit.mend();
    bench.checkUnharmed(toolkit.folder());
}

TEST_CASE("a terminal is shown the progress of a long job, and a pipe is not", "[toolkit]")
{
    const Bench bench;
    const FaultyToolkit toolkit("sleep 1");
    const Ran ran = run(bench.command({"TERM=xterm", "python3", "-c", "import pty, sys; pty.spawn(sys.argv[1:])"},
                                      {"report", "--toolkit", toolkit.folder()}));
    CHECK_THAT(ran.out, mentions("Compiling a.cu for sm_80") && mentions("\r\033[KFits: 65,136"));
    bench.folder.write("project/a.cu", source + "\n");
    CHECK(bench.report({"TERM=xterm"}, toolkit.folder()).err.empty());
}

TEST_CASE("the cache folder is read-only", "[toolkit]")
{
    Bench bench;
    if (GENERATE(false, true))
        bench.makeItACMakeProject();
    // Not even root can make a folder there.
    bench.cache = "/proc/self";
    checkRefusal(bench.report(), "cannot write to the cache folder /proc/self/cuatlas");
    CHECK(
        run({"env", "XDG_CACHE_HOME=" + bench.cache, cuatlasProgram, "report", fixture("binaries/whole.so")}).status ==
        0);
}

TEST_CASE("the cache folder is full", "[toolkit]")
{
    const Bench bench;
    if (GENERATE(false, true))
        bench.makeItACMakeProject();
    // This cuts files short as a full disk does, for root too.
    const std::string blocks = GENERATE("0", "400");
    const Ran ran = bench.report({"sh", "-c", "ulimit -f " + blocks + " && exec \"$@\"", "sh"});
    checkRefusal(ran, "cannot write to the cache folder " + bench.cache);
    CHECK_THAT(ran.err, mentions("(File too large)") || mentions("(its lock file cannot be made)"));
    bench.checkUnharmed();
}

TEST_CASE("what is in the cache is corrupt", "[toolkit]")
{
    const Bench bench;
    bench.makeItACMakeProject();
    bench.checkUnharmed();
    const auto filesIn = [&](const std::string& part) {
        std::vector<fs::path> files;
        for (const auto& entry : fs::recursive_directory_iterator(bench.cache + "/cuatlas/" + part))
            if (entry.is_regular_file() && !entry.is_symlink())
                files.push_back(entry.path());
        return files;
    };
    using Damage = std::function<void(const fs::path&)>;
    const std::string another = contentsOf(filesIn("results").front());
    const Damage cutShort = [](const fs::path& file) { fs::resize_file(file, fs::file_size(file) / 2); };
    const Damage swap = [&](const fs::path& file) { std::ofstream(file) << another; };
    const Damage makeAFolder = [](const fs::path& file) { fs::remove(file) && fs::create_directories(file / "x"); };
    for (const Damage& damage : {cutShort, swap, makeAFolder}) {
        std::ranges::for_each(filesIn("results"), damage);
        const Ran ran = bench.report();
        CHECK(ran.out.starts_with(trueVerdict));
        CHECK_THAT(ran.err, mentions("is damaged, and is made again"));
    }
    // "#define SIZE 10" would still compile.
    for (const fs::path& file : filesIn("projects"))
        if (file.filename() == "size.h")
            fs::resize_file(file, fs::file_size(file) - 1);
    CHECK(bench.report().out.starts_with(trueVerdict));
}

TEST_CASE("a loop of links or a FIFO is named, and never followed or waited on")
{
    const TempFolder folder;
    const std::string library = folder.write("built/whole.so", contentsOf(fixture("binaries/whole.so")));
    folder.write("whole.so", contentsOf(library));
    fs::create_symlink("loop", folder.path("loop"));
    fs::create_symlink("..", folder.path("built/up"));
    fs::create_symlink("self.so", folder.path("built/self.so"));
    for (const char* name : {"pipe.cu", "built/pipe.o", "built/pipe.cu", "built/Makefile"})
        REQUIRE(mkfifo(folder.path(name).c_str(), 0600) == 0);

    for (const auto& [path, cause] : {std::pair<std::string, std::string>("loop", "Too many levels of symbolic links"),
                                      {"loop/whole.so", "Too many levels of symbolic links"},
                                      {"pipe.cu", ""}})
        for (const Words& words :
             {Words{"report", path}, Words{"diff", path, library}, Words{"check", library, "--budget", path},
              Words{"report", library, "--probe", path}}) {
            const Ran ran = runCuatlas(words, folder.path());
            checkRefusal(ran, cause);
            CHECK_THAT(ran.err, mentions(path + ": "));
        }
    CHECK_THAT(runCuatlas({"report", "pipe.cu"}, folder.path()).err, mentions("a pipe"));
    const Ran ran = runCuatlas({"report", "built"}, folder.path());
    CHECK(ran.out == runCuatlas({"report", library}).out);
    CHECK(ran.status == 0);
}

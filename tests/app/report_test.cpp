#include "program.h"
#include "support/catch.h"

#include "support/files.h"
#include "support/toolkits.h"

#include <QDeadlineTimer>
#include <QProcess>
#include <QScopeGuard>
#include <QThread>

#include <nlohmann/json.hpp>

#include <fcntl.h>
#include <filesystem>
#include <sys/stat.h>
#include <unistd.h>

using namespace cuatlas::test;

namespace {

const std::string linkedLibrary = fixture("binaries/linked.so");

Ran cuatlasWith(std::vector<std::string> arguments, const std::string& input = {})
{
    return runCuatlas(std::move(arguments), {}, input);
}

} // namespace

TEST_CASE("the text report starts with the verdict")
{
    // cuobjdump: CONSTANT[3]:1630.
    const Ran ran = cuatlasWith({"report", fixture("binaries/whole.so")});
    CHECK(ran.status == 0);
    CHECK(ran.out.starts_with("Fits: 63,906 of 65,536 bytes free\n"));
    CHECK_THAT(ran.out, mentions("Largest: optics::lens (1,600 B)"));
    CHECK(ran.err.empty());
}

TEST_CASE("the JSON report has the promised fields, and the same bytes every time")
{
    const Ran ran = cuatlasWith({"report", "--format", "json", linkedLibrary, "missing.o"});
    CHECK(ran.status == 0);
    CHECK_THAT(ran.err, mentions("missing.o: No such file"));
    CHECK(cuatlasWith({"report", "--format", "json", linkedLibrary, "missing.o"}).out == ran.out);

    const auto report = nlohmann::json::parse(ran.out);
    CHECK(report.at("format") == 1);
    CHECK(report.at("unread").at(0).at("input") == "missing.o");
    const auto& module = report.at("modules").at(0);
    CHECK(module.at("arch") == "sm_80");
    CHECK(module.at("basis") == "binary");
    CHECK(module.at("relocatable") == false);
    const auto& bank = module.at("regions").at(0);
    CHECK(bank.at("space") == "constant");
    CHECK(bank.at("role") == "user");
    CHECK(bank.at("limit") == 65536);
    std::uint64_t end = 0;
    for (const auto& allocation : bank.at("allocations")) {
        CHECK(allocation.at("offset") == end);
        end += allocation.at("size").get<std::uint64_t>();
    }
    CHECK(bank.at("used") == end);
    for (const auto& kernel : module.at("kernels"))
        CHECK(kernel.at("stack").is_null() == (kernel.at("name") == "walk(float*, int const*)"));
}

TEST_CASE("a log on standard input is mapped, with a byte order mark too, and its failure is a finding")
{
    const Ran ran = cuatlasWith(
        {"report", "--format=json", "-"},
        "\xEF\xBB\xBFptxas error   : File uses too much global constant data (0x10100 bytes, 0x10000 max)\r\n");
    CHECK(ran.status == 0);
    const auto report = nlohmann::json::parse(ran.out);
    CHECK(report.at("modules").at(0).at("arch").is_null());
    CHECK(report.at("modules").at(0).at("regions").at(0).at("used") == 65792);
    CHECK(report.at("findings").at(0).at("id") == "constant-overflow");
    CHECK(report.at("findings").at(0).at("severity") == "error");
}

TEST_CASE("a PNG is written with no display")
{
    const TempFolder folder;
    CHECK(cuatlasWith({"report", linkedLibrary, "-o", folder.path("map é.png")}).status == 0);
    CHECK(contentsOf(folder.path("map é.png")).starts_with("\x89PNG"));
}

TEST_CASE("a wrong call or no map exits with 2, a cause, and nothing on standard output")
{
    const auto [arguments, cause] = GENERATE(table<Words, std::string>({
        {{"report"}, "needs a project folder or a file"},
        {{"report", "--frobnicate", linkedLibrary}, "frobnicate"},
        {{"report", "--arch", "ampere", linkedLibrary}, "ampere"},
        {{"report", "--format", "doc", linkedLibrary}, "doc"},
        {{"report", "--format", "png", "--size", "big", linkedLibrary}, "like 1280x800"},
        {{"report", "--format", "png", "--scale", "nan", linkedLibrary}, "between 0.25 and 8"},
        {{"report", "--format", "svg", "--view", "stack", linkedLibrary}, "no view"},
        {{"report", "--format", "svg", "--kernel", "nobody", linkedLibrary}, "none called nobody"},
        {{"report", "--format", "csv", "--scale", "2", linkedLibrary}, "is for a picture"},
        {{"report", "--toolkit", "/nonexistent", linkedLibrary}, "bin/nvcc"},
        {{"report", linkedLibrary, "-o", "/nonexistent/map.json"}, "/nonexistent/map.json"},
        {{"report", linkedLibrary, "-o", "/dev/full"}, "No space left"},
        {{"report", fixture("binaries/host-only.o")}, "host-only.o: no CUDA device code"},
        {{linkedLibrary}, "no display"},
        {{"reprot", linkedLibrary}, "no command"},
    }));
    const Ran ran = cuatlasWith(arguments);
    CHECK(ran.status == 2);
    CHECK(ran.out.empty());
    CHECK_THAT(ran.err, mentions(cause));
}

TEST_CASE("--watch reports each save, keeps the last map through an error, and ends on a signal", "[toolkit]")
{
    const TempFolder folder;
    folder.write("size.h", "#define SIZE 1024\n");
    folder.write("a.cu", "#include \"size.h\"\n__constant__ char lut[SIZE];\n");
    QProcess watcher;
    watcher.setProcessChannelMode(QProcess::MergedChannels);
    watcher.start(QString::fromStdString(cuatlasProgram), {"report", "--watch", QString::fromStdString(folder.path())});
    const auto nextRound = [&] {
        QByteArray text;
        while (!text.contains("Watching") && watcher.waitForReadyRead(120'000))
            text += watcher.readAll();
        return text.toStdString();
    };
    CHECK_THAT(nextRound(), mentions("64,512 of 65,536 bytes free"));

    std::filesystem::rename(folder.write(".size.h.new", "#define SIZE 5120\n"), folder.path("size.h"));
    CHECK_THAT(nextRound(), mentions("+4,096 B: lut"));
    folder.write("size.h", "#define SIZE (\n");
    CHECK_THAT(nextRound(), mentions("does not compile") && mentions("stale"));

    // The preprocessor waits for ever at a pipe, so only the next save can end that compile.
    REQUIRE(mkfifo(folder.path("pipe").c_str(), S_IRWXU) == 0);
    folder.write("size.h", "#include \"pipe\"\n");
    int pipe = -1;
    // Opening fails until there is a reader.
    for (const QDeadlineTimer deadline(120'000); pipe < 0 && !deadline.hasExpired(); QThread::msleep(10))
        pipe = open(folder.path("pipe").c_str(), O_WRONLY | O_NONBLOCK);
    REQUIRE(pipe >= 0);
    const auto closing = qScopeGuard([&] { close(pipe); });
    folder.write("size.h", "#define SIZE 6144\n");
    CHECK_THAT(nextRound(), mentions("+1,024 B: lut"));

    watcher.terminate();
    REQUIRE(watcher.waitForFinished());
    CHECK(watcher.exitStatus() == QProcess::NormalExit);
}

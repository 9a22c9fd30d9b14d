// How live updates and reopening compare with the example's own build. docs/speed.md has the method and the results.

#include "core/base/text.h"
#include "core/build/build_files.h"
#include "support/files.h"
#include "support/toolkits.h"

#include <QCoreApplication>
#include <QElapsedTimer>
#include <QProcess>
#include <QThread>

#include <fmt/core.h>

#include <algorithm>
#include <functional>

using namespace cuatlas;
using namespace cuatlas::test;

namespace {

const std::string program = CUATLAS_BIN_DIR "/cuatlas";
const std::string edited = "src/spectrum.cu";
constexpr int rounds = 7;

double secondsFor(const std::function<void()>& work)
{
    QElapsedTimer timer;
    timer.start();
    work();
    return double(timer.nsecsElapsed()) / 1e9;
}

double median(std::vector<double> times)
{
    std::ranges::sort(times);
    return times[times.size() / 2];
}

void readUntil(QProcess& process, const QByteArray& marker)
{
    for (QByteArray line; !line.contains(marker); line = process.readLine())
        if (!process.canReadLine() && !process.waitForReadyRead(120'000))
            throw std::runtime_error("cuatlas report --watch never printed " + marker.toStdString());
}

void printRatio(std::string_view what, double ours, std::string_view peer, double theirs, double target)
{
    fmt::print("{:<26}{:6.3f} s   {:<12}{:6.3f} s   ratio {:.3f}, target {:.2f}\n", what, ours, peer, theirs,
               ours / theirs, target);
}

} // namespace

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    const TempFolder temp;
    qputenv("XDG_CACHE_HOME", QByteArray::fromStdString(temp.path("cache")));
    const std::string project = temp.copy(CUATLAS_SOURCE_DIR "/resources/example", "example");
    const std::string build = temp.path("build");
    mustRun({"cmake", "-S", project, "-B", build, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"});
    const double cleanBuild = secondsFor([&] {
        mustRun({"cmake", "--build", build, "-j", std::to_string(QThread::idealThreadCount())});
    });

    mustRun({program, "report", project});
    std::vector<double> reopen(rounds);
    std::ranges::generate(reopen, [&] { return secondsFor([&] { mustRun({program, "report", project}); }); });

    const std::vector<ShellCommand> commands = readCompileCommands(build + "/compile_commands.json");
    const ShellCommand compile = *std::ranges::find_if(commands, [&](const ShellCommand& command) {
        return std::ranges::count(command.words, project + "/" + edited) > 0;
    });
    const std::string original = contentsOf(project + "/" + edited);
    QProcess watcher;
    watcher.setProcessChannelMode(QProcess::MergedChannels);
    watcher.start(QString::fromStdString(program), {"report", "--watch", QString::fromStdString(project)});
    std::vector<double> ours;
    std::vector<double> theirs;
    for (int round = 1; round <= rounds; ++round) {
        readUntil(watcher, "Watching");
        theirs.push_back(secondsFor([&] { mustRun(compile.words, compile.directory); }));
        ours.push_back(secondsFor([&] {
            temp.write("example/" + edited, fmt::format("{}__constant__ float added[{}];\n", original, round * 16));
            readUntil(watcher, " B: added");
        }));
    }
    watcher.terminate();
    watcher.waitForFinished();

    fmt::print("{} cores, medians of {} rounds\n", QThread::idealThreadCount(), rounds);
    printRatio("Save to updated figure", median(ours), "nvcc -c", median(theirs), 0.5);
    printRatio("Reopen, unchanged", median(reopen), "clean build", cleanBuild, 0.05);
}

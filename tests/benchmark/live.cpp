// How the first map, reopening and live updates compare with a project's own build.
// docs/speed.md has the method and the results.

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
#include <filesystem>
#include <functional>

using namespace cuatlas;
using namespace cuatlas::test;

namespace {

const std::string program = CUATLAS_BIN_DIR "/cuatlas";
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
    fmt::print("{:<28}{:6.3f} s   {:<12}{:6.3f} s   ratio {:.3f}, target {:.2f}\n", what, ours, peer, theirs,
               ours / theirs, target);
    std::fflush(stdout);
}

double medianSeconds(const std::function<double()>& measure)
{
    std::vector<double> times(rounds);
    std::ranges::generate(times, measure);
    return median(times);
}

/// A CMake project in a folder of its own, built once.
class Built {
public:
    Built(const TempFolder& temp, std::string name) : m_temp(temp), m_name(std::move(name)), m_path(temp.path(m_name))
    {
        mustRun({"cmake", "-S", m_path, "-B", m_path + "/build", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"});
        m_cleanBuild = secondsFor([&] {
            mustRun({"cmake", "--build", m_path + "/build", "-j", std::to_string(QThread::idealThreadCount())});
        });
    }

    void timeFirst(std::string_view what, const Words& command) const
    {
        const double ours = medianSeconds([&] {
            std::filesystem::remove_all(m_temp.path("cache"));
            return secondsFor([&] { mustRun(Words{program} + command + Words{m_path}); });
        });
        printRatio(what, ours, "clean build", m_cleanBuild, 0.1);
    }

    void timeReopening() const
    {
        mustRun({program, "report", m_path});
        const double ours = medianSeconds([&] { return secondsFor([&] { mustRun({program, "report", m_path}); }); });
        printRatio("Reopen, unchanged", ours, "clean build", m_cleanBuild, 0.05);
    }

    void timeSaving(const std::string& edited, int saves) const
    {
        const std::vector<ShellCommand> commands = readCompileCommands(m_path + "/build/compile_commands.json");
        const ShellCommand compile = *std::ranges::find_if(commands, [&](const ShellCommand& command) {
            return std::ranges::count(command.words, m_path + "/" + edited) > 0;
        });
        const std::string original = contentsOf(m_path + "/" + edited);
        QProcess watcher;
        watcher.setProcessChannelMode(QProcess::MergedChannels);
        watcher.start(QString::fromStdString(program), {"report", "--watch", QString::fromStdString(m_path)});
        std::vector<double> ours;
        std::vector<double> theirs;
        for (int round = 1; round <= saves; ++round) {
            readUntil(watcher, "Watching");
            theirs.push_back(secondsFor([&] { mustRun(compile.words, compile.directory); }));
            ours.push_back(secondsFor([&] {
                m_temp.write(m_name + "/" + edited,
                             fmt::format("{}__constant__ float added[{}];\n", original, round * 16));
                readUntil(watcher, " B: added");
            }));
        }
        watcher.terminate();
        watcher.waitForFinished();
        printRatio("Save " + edited, median(ours), "nvcc -c", median(theirs), 0.33);
    }

private:
    const TempFolder& m_temp;
    std::string m_name;
    std::string m_path;
    double m_cleanBuild = 0;
};

/// Many instances of an unrolled template, as in a library of kernels. It launches none.
void writeSlowProject(const TempFolder& temp)
{
    std::string source = R"(__constant__ float weights[256];
template <int N> __global__ void blend(float* data)
{
    float sums[16] = {};
#pragma unroll
    for (int i = 0; i < 256; ++i)
        sums[i % 16] += weights[i] * data[threadIdx.x * N + i] / (data[i + N] + sums[(i + N) % 16]);
#pragma unroll
    for (int i = 0; i < 16; ++i)
        data[threadIdx.x + i] = sums[i];
}
)";
    for (int instance = 0; instance < 42; ++instance)
        source += fmt::format("template __global__ void blend<{}>(float*);\n", instance);
    temp.write("slow/slow.cu", source);
    temp.write("slow/CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\nset(CMAKE_CUDA_ARCHITECTURES 80)\n"
                                      "project(slow CUDA)\nadd_library(slow slow.cu)\n");
}

} // namespace

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    const TempFolder temp;
    qputenv("XDG_CACHE_HOME", QByteArray::fromStdString(temp.path("cache")));
    fmt::print("{} cores, medians\n", QThread::idealThreadCount());
    temp.copy(CUATLAS_SOURCE_DIR "/resources/example", "example");
    const Built example(temp, "example");
    example.timeFirst("First map", {"report", "--quick"});
    example.timeFirst("First check, with launches", {"check"});
    example.timeReopening();
    example.timeSaving("src/spectrum.cu", 3 * rounds);

    writeSlowProject(temp);
    const Built slow(temp, "slow");
    slow.timeFirst("First check, without", {"check"});
    slow.timeSaving("slow.cu", 3);
}

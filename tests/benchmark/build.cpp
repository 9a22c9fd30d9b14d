// What `cuatlas build` adds to a build, with its report. docs/speed.md has the method and the results.
// Usage: benchmark-build [CMAKE_PROJECT [CMAKE_ARGUMENT...]]

#include "benchmark/measure.h"
#include "support/files.h"
#include "support/toolkits.h"

#include <QCoreApplication>

#include <fmt/core.h>

#include <filesystem>

using namespace cuatlas;
using namespace cuatlas::benchmark;
using namespace cuatlas::test;

int main(int argc, char** argv)
{
    constexpr int rounds = 7;
    const QCoreApplication application(argc, argv);
    const TempFolder temp;
    qputenv("XDG_CACHE_HOME", QByteArray::fromStdString(temp.path("cache")));
    qputenv("CCACHE_DISABLE", "1");
    const std::string project = argc > 1 ? argv[1] : temp.copy(CUATLAS_SOURCE_DIR "/resources/example", "example");
    const std::string folder = temp.path("build");
    std::vector<std::string> configure{"cmake", "-S", project, "-B", folder};
    configure.insert(configure.end(), argv + std::min(argc, 2), argv + argc);
    mustRun(configure);

    const std::size_t cores = usableCores();
    const auto costOfClean = [&](std::vector<std::string> command) {
        mustRun({"cmake", "--build", folder, "--target", "clean"});
        std::filesystem::remove_all(temp.path("cache"));
        command.insert(command.end(), {"cmake", "--build", folder, "-j", std::to_string(cores)});
        return costOf(command, cores);
    };
    const std::string program = CUATLAS_BIN_DIR "/cuatlas";
    const std::string report = temp.path("map.txt");
    const auto [watched, bare] = inTurns(
        rounds,
        [&] {
            return costOfClean({program, "build", "-o", report, "--"});
        },
        [&] { return costOfClean({}); });
    const std::string text = contentsOf(report);
    fmt::print("{} cores, medians of {} rounds. {}\n", cores, rounds, text.substr(0, text.find('\n')));
    fmt::print("cuatlas build {:.2f} s   bare {:.2f} s   ratio {:.3f}, target 1.05\n", watched.seconds, bare.seconds,
               watched.seconds / bare.seconds);
}

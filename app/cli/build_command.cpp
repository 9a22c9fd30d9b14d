#include "app/cli/commands.h"

#include "app/cli/own_command.h"
#include "app/cli/progress.h"
#include "core/base/foreground.h"
#include "core/base/input_error.h"
#include "core/pipeline/user_build.h"

#include <filesystem>
#include <iostream>

namespace cuatlas {
namespace {

constexpr std::string_view buildUsage = R"(Usage: cuatlas build [OPTION...] -- COMMAND...

Runs your own build command, unchanged and where you are, and maps each CUDA compile and device link
that it starts, also when it fails. The command keeps its input, output and exit status.
The map goes to FILE, or else to standard error. Opening the folder later uses the same commands.

    cuatlas build -- make -j -k
    cuatlas build -o map.html -- pip install .
)";

} // namespace

int runBuild(Program& program, const std::vector<std::string>& words)
{
    OwnCommand own(words);
    if (own.line.has("help")) {
        own.line.printHelp(buildUsage);
        return Succeeded;
    }
    own.prepare(program, "build takes your command after --, as in: cuatlas build -- make");
    const Request settings = own.line.request(Details::OfOverflows);
    const Foreground foreground;

    int status = 0;
    {
        std::error_code ignored;
        UserBuild build(own.command, std::filesystem::current_path(ignored));
        status = foreground.runCommand(own.command, build.environment());
        if (!build.fault().empty()) {
            std::cerr << "cuatlas: the build was not watched: " << build.fault() << '\n';
            own.sayUnwritten();
        } else if (!Foreground::wasInterrupted()) {
            const int mapping = foreground.runApart([&] {
                try {
                    build.finish(status == 0);
                    const Request request = build.request(settings);
                    const auto application = program.start(own.options.format);
                    if (const SnapshotPtr snapshot = analyzeWithProgress(request))
                        own.write(snapshot, titleOf(request));
                } catch (const std::exception& error) {
                    std::cerr << "cuatlas: " << causeOf(error) << '\n';
                }
            });
            if (mapping != 0 && !Foreground::wasInterrupted())
                std::cerr << "cuatlas: making the map crashed. The build is not affected.\n";
        }
    }
    return Foreground::passOn(status);
}

} // namespace cuatlas

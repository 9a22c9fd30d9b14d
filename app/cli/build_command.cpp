#include "app/cli/commands.h"

#include "app/cli/child_process.h"
#include "app/cli/command_line.h"
#include "app/cli/export_options.h"
#include "app/cli/interrupt.h"
#include "app/cli/output.h"
#include "app/cli/progress.h"
#include "core/base/input_error.h"
#include "core/pipeline/user_build.h"
#include "core/report/text_report.h"

#include <sys/wait.h>

#include <algorithm>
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

void sayUnwritten(const CommandLine& line)
{
    if (line.has("output"))
        std::cerr << "cuatlas: there is no map, so " << line.value("output") << " was not written.\n";
}

void writeMap(Program& program, const CommandLine& line, ExportOptions options, const Request& request)
{
    const auto application = program.start(options.format);
    const SnapshotPtr snapshot = analyzeWithProgress(request);
    if (!snapshot)
        return;
    options.title = titleOf(request);
    options.stop = interruptToken();
    const auto write = [&](std::ostream& out) { writeExport(out, snapshot, options); };
    // JSON can say that nothing was seen, and an earlier report must not pass `check` in its place.
    if ((!snapshot->modules.empty() || options.format == Format::Json) && line.has("output")) {
        refuseToOverwrite(line.value("output"), snapshot->dependencies);
        if (!snapshot->modules.empty())
            options.map = chooseMap(line, *snapshot);
        writeOutput(line.value("output"), write);
    } else if (!snapshot->modules.empty()) {
        std::cerr << '\n';
        write(std::cerr);
    } else {
        sayUnwritten(line);
    }
    writeUnread(std::cerr, *snapshot, line.has("all"));
}

} // namespace

int runBuild(Program& program, const std::vector<std::string>& words)
{

    const auto dashes = std::ranges::find(words, "--");
    QStringList own;
    std::transform(words.begin(), dashes, std::back_inserter(own), QString::fromStdString);
    const QList<QCommandLineOption> options{
        {"format", "text, json, csv, markdown, html, png or svg; by default, what FILE's extension says", "FORMAT"},
        {{"o", "output"}, "Write the map to FILE instead of standard error", "FILE"},
        {"all", "List every module, kernel and variable, not just the top ones"}};
    const CommandLine line(own, options + pictureOptions(), CommandLine::Subject::Command);
    if (line.has("help")) {
        line.printHelp(buildUsage);
        return Succeeded;
    }
    const std::vector<std::string> command(std::min(dashes + 1, words.end()), words.end());
    if (command.empty() || !line.paths().isEmpty())
        throw CommandError("build takes your command after --, as in: cuatlas build -- make");
    ExportOptions exportOptions = exportOptionsOf(line);
    if (exportOptions.format == Format::Png && !line.has("output"))
        throw CommandError("a PNG is not for standard error; name a file with -o");
    program.prepare(exportOptions);
    const Request settings = line.request(Details::OfOverflows);
    const Foreground foreground;

    int status = 0;
    {
        std::error_code ignored;
        UserBuild build(command, std::filesystem::current_path(ignored));
        status = foreground.runCommand(command, build.environment());
        if (!build.fault().empty()) {
            std::cerr << "cuatlas: the build was not watched: " << build.fault() << '\n';
            sayUnwritten(line);
        } else if (!Foreground::wasInterrupted()) {
            const int mapping = foreground.runApart([&] {
                try {
                    build.finish(status == 0);
                    writeMap(program, line, exportOptions, build.request(settings));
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

#include "app/cli/commands.h"

#include "app/cli/command_line.h"
#include "app/cli/stored_probe.h"
#include "core/base/input_error.h"
#include "core/base/stoppable.h"
#include "core/base/text.h"

#include <QFileInfo>

#include <malloc.h>

#include <algorithm>
#include <iostream>

namespace cuatlas {
namespace {

constexpr std::string_view mainUsage = R"(Usage: cuatlas [OPTION...] [PATH...]     Open the window
       cuatlas build -- COMMAND...       Run your own build, and map what it compiles
       cuatlas run -- PROGRAM...         Run your program, and map its launches and device memory
       cuatlas report PATH...            Write the map as text, a table, a page or a picture
       cuatlas check PATH...             Fail past a limit or a budget
       cuatlas diff OLD NEW              What grew, shrank, came and went
       cuatlas what-if EDIT... PATH...   Predict the map after a change
       cuatlas try PATH...               Compile a cure on a copy, and print its patch
       cuatlas compare PATH...           Headroom for each toolkit and architecture
       cuatlas probe [PATH...]           Measure the GPU, and have its driver confirm the map

Shows whose bytes fill a CUDA program's constant banks, global memory and shared memory,
also when the build fails. A PATH is a project folder, a source file, a binary or a build log.
Each command has its own --help.
)";

bool hasDisplay()
{
    return !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") ||
           !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
}

int openWindow(Program& program, const QStringList& words)
{
    const CommandLine line(words, {{"baseline", "Show what has changed since PATH", "PATH"},
                                   {"budget", "The budgets; by default the nearest cuatlas.toml", "FILE"},
                                   {"version", "Print the version"}});
    if (line.has("help")) {
        line.printHelp(mainUsage);
        return Succeeded;
    }
    if (line.has("version")) {
        std::cout << "cuatlas " CUATLAS_VERSION "\n";
        return Succeeded;
    }
    // A mistyped command must not leave a script waiting on a window.
    if (const QString first = words.value(0); !first.isEmpty() && !first.startsWith('-') && !first.contains('.') &&
                                              !first.contains('/') && !QFileInfo::exists(first))
        throw CommandError(first == "build" ? "build takes your command after --, as in: cuatlas build -- make"
                           : first == "run"
                               ? "run takes your program after --, as in: cuatlas run -- ./solver"
                               : "there is no command, file or folder called " + first.toStdString() + ". See --help.");
    if (!hasDisplay())
        throw CommandError("there is no display to open the window on; `cuatlas report PATH` needs none");
    program.requireGraphics("the window");
    Request request = line.request(Details::All);
    if (const ProbePtr probe = takeStoredProbe(line, request))
        request.paths.push_back(probe->storedIn);
    return program.openWindow({request, line.has("example"), line.value("baseline"), line.value("budget")});
}

int run(int argc, char** argv, const Graphics* graphics)
{
    Program program(argv, graphics);
    // Without "--" it names a folder, as it always has.
    if (const std::vector<std::string> bytes(argv + 1, argv + argc);
        bytes.size() > 1 && isOneOf(bytes.front(), {"build", "run"}) &&
        (std::ranges::count(bytes, "--") > 0 || isOneOf(bytes[1], {"-h", "--help"})))
        return (bytes.front() == "build" ? runBuild : runProgram)(program, {bytes.begin() + 1, bytes.end()});
    QStringList words;
    for (int index = 1; index < argc; ++index) {
        words << QString::fromUtf8(argv[index]);
        if (words.back().toUtf8() != argv[index])
            throw CommandError(words.back().toStdString() + " is not UTF-8; give the file a name that is");
    }
    const std::map<QString, int (*)(Program&, const QStringList&)> commands{
        {"report", runReport}, {"check", runCheck},     {"diff", runDiff},         {"what-if", runWhatIf},
        {"try", runTry},       {"compare", runCompare}, {"probe", runProbeCommand}};
    const auto command = commands.find(words.value(0));
    return command != commands.end() ? command->second(program, words.mid(1)) : openWindow(program, words);
}

} // namespace

int runCommandLine(int argc, char** argv, const Graphics* graphics)
{
    // Else a thread's heap grows a page at a time, with a system call for each that stalls the other threads.
    mallopt(M_TOP_PAD, 8 << 20);
    try {
        return run(argc, argv, graphics);
    } catch (const ExportStopped&) {
        return Interrupted;
    } catch (const std::exception& error) {
        std::cerr << "cuatlas: " << causeOf(error) << '\n';
        return CouldNotRun;
    }
}

} // namespace cuatlas

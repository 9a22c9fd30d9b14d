#include "app/cli/commands.h"

#include "app/cli/output.h"
#include "app/cli/own_command.h"
#include "core/report/text_report.h"
#include "core/run/foreground_run.h"
#include "core/saved/json_report.h"
#include "core/system/save_file.h"

#include <filesystem>
#include <iostream>

namespace cuatlas {
namespace {

constexpr std::string_view runUsage = R"(Usage: cuatlas run [OPTION...] -- PROGRAM...

Runs your program, unchanged, and maps the modules that it loads, its launches and its device memory.
The program keeps its input, output and exit status. The map goes to FILE, or else to standard error.
It needs a GPU and NVIDIA's CUPTI, which comes with the CUDA Toolkit and with PyTorch.

    cuatlas run -- ./solver input.dat
    cuatlas run -o run.json -- python3 train.py
)";

} // namespace

int runProgram(Program& program, const std::vector<std::string>& words)
{
    OwnCommand own(words);
    if (own.line.has("help")) {
        own.line.printHelp(runUsage);
        return Succeeded;
    }
    own.prepare(program, "run takes your program after --, as in: cuatlas run -- ./solver");
    refuseToOverwrite(own.line.value("output"), own.command);
    return runInForeground(own.command, "cuatlas", [&](const SnapshotPtr& snapshot) {
        if (snapshot->modules.empty()) {
            // An earlier report must not pass `check` in its place.
            if (own.options.format == Format::Json && std::filesystem::is_regular_file(own.line.value("output")))
                writeOutput(own.line.value("output"), [&](std::ostream& out) { writeJsonReport(out, *snapshot); });
            return;
        }
        const auto application = program.start(own.options.format);
        try {
            own.write(snapshot, std::filesystem::path(own.command.front()).filename());
        } catch (const SaveError&) {
            // The run may have taken hours.
            writeTextReport(std::cerr, *snapshot, false);
            throw;
        }
    });
}

} // namespace cuatlas

#include "app/cli/commands.h"
#include "app/cli/interrupt.h"
#include "app/cli/output.h"
#include "app/cli/progress.h"
#include "app/cli/stored_probe.h"
#include "app/cli/subject.h"
#include "core/analysis/probe_effects.h"
#include "core/device/job.h"
#include "core/device/probe_file.h"
#include "core/probe/probe_runner.h"
#include "core/report/probe_report.h"
#include "core/report/text_report.h"

#include <iostream>

namespace cuatlas {
namespace {

constexpr std::string_view probeUsage = R"(Usage: cuatlas probe [OPTION...] [PATH...] [-- FLAG...]

Measures the GPU's limits and its constant cache, and has its driver confirm the maps of PATH.
Your kernels are never launched. Given a probe file, it prints that one and measures nothing.
)";

bool wantsJson(const CommandLine& line)
{
    const std::string format = line.has("format") ? line.value("format") : "text";
    if (format != "text" && format != "json")
        throw CommandError("probe has no format \"" + format + "\"; choose text or json");
    return format == "json" || line.value("output") == "-";
}

ProbeRequest probeRequestOf(const CommandLine& line)
{
    ProbeRequest request{.host = line.value("ssh")};
    if (line.has("ssh") && request.host.empty())
        throw CommandError("--ssh needs a host");
    if (line.has("device"))
        request.devices = parseDevices(line.value("device"));
    return request;
}

void writeText(std::ostream& out, const SnapshotPtr& snapshot, const ProbePtr& probe, bool all)
{
    for (const DeviceProbe& device : probe->devices) {
        const SnapshotPtr probed = withProbe(snapshot, probe, device.device.ordinal);
        out << (&device == probe->devices.data() ? "" : "\n") << probeText(*probed, all)
            << probeFindingsText(*probed, all);
    }
}

} // namespace

int runProbeCommand(Program& program, const QStringList& words)
{
    const CommandLine line(words, {{"device", "Which GPUs to probe; the default is 0", "N[,...]|all"},
                                   {"ssh", "Probe the GPU of HOST, with your own ssh", "HOST"},
                                   {{"o", "output"}, "Also write the probe file, for --probe or the window", "FILE"},
                                   {"format", "text, or json to print the probe file", "FORMAT"},
                                   {"all", "List every module and finding, not just the first ones"}});
    if (line.has("help")) {
        line.printHelp(probeUsage);
        return Succeeded;
    }
    const bool json = wantsJson(line);
    const ProbeRequest probeRequest = probeRequestOf(line);
    const auto application = program.start();

    Request request = line.request(Details::None);
    ProbePtr probe = takeStoredProbe(line, request);
    if (probe && (line.has("ssh") || line.has("device")))
        throw CommandError(probe->storedIn + " is a stored probe, so --ssh and --device have nothing to measure");
    if (line.has("example"))
        request.paths.push_back(examplePath(request));
    request.keepCubins = true;

    const bool hasInputs = !request.paths.empty() || !request.texts.empty();
    const SnapshotPtr snapshot = hasInputs ? analyzeWithProgress(request) : std::make_shared<Snapshot>();
    if (!snapshot)
        return Interrupted;
    writeUnread(std::cerr, *snapshot);
    if (hasInputs && snapshot->modules.empty())
        return CouldNotRun;
    if (!probe)
        probe = runProbe(probeRequest, snapshot->modules, interruptToken());
    if (!probe)
        return Interrupted;

    writeOutput({}, [&](std::ostream& out) {
        if (json)
            out << probeFileText(*probe);
        else
            writeText(out, snapshot, probe, line.has("all"));
    });
    if (line.has("output") && line.value("output") != "-")
        writeOutput(line.value("output"), [&](std::ostream& out) { out << probeFileText(*probe); });
    return Succeeded;
}

} // namespace cuatlas

#include "probe_binaries.h"

#include "core/base/text.h"
#include "core/device/probe_error.h"
#include "core/device/probe_file.h"
#include "core/device/probe_run.h"
#include "core/device/watchdog.h"
#include "core/run/foreground_run.h"
#include "core/saved/json_report.h"

#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>

using namespace cuatlas;

namespace {

constexpr std::string_view usage = R"(Usage: cuatlas-probe [OPTION...] [BINARY...]
       cuatlas-probe run -o FILE -- PROGRAM...

Measures this machine's GPU and writes a probe file, for cuatlas to open here or elsewhere.
The driver is also asked about each cubin in the executables, libraries, objects or cubins
that are named. Their kernels are never launched.

The second form is `cuatlas run` for a machine without cuatlas. FILE is a JSON report.

  -o FILE             write to FILE, not to standard output
  --device N[,N]|all  which GPUs to probe (default: 0)
  --list              only name the GPUs
  --timeout SECONDS   give up when one step takes this long (default: 60)
  -h, --help          show this text
)";

struct Options {
    ProbeJob job;
    std::vector<std::string> binaries;
    std::string output;
    unsigned timeout = 60;
    /// For cuatlas, which sends its job on standard input after this many other bytes.
    std::optional<std::uint64_t> jobAt;
    bool help = false;
};

Options parseOptions(const std::vector<std::string>& words)
{
    Options options;
    for (std::size_t i = 0; i < words.size(); ++i) {
        const std::string& word = words[i];
        const auto value = [&]() -> const std::string& {
            if (++i == words.size())
                throw ProbeError(word + " needs a value.");
            return words[i];
        };
        const auto number = [&] {
            const std::optional<std::uint64_t> parsed = parseNumber(value());
            if (!parsed)
                throw ProbeError(word + " takes a whole number, not \"" + words[i] + "\".");
            return *parsed;
        };
        if (word == "-o")
            options.output = value();
        else if (word == "--device")
            options.job.devices = parseDevices(value());
        else if (word == "--list")
            options.job.listOnly = true;
        else if (word == "--timeout")
            options.timeout = number();
        else if (word == "--job-at")
            options.jobAt = number();
        else if (word == "-h" || word == "--help")
            options.help = true;
        else if (word.starts_with('-'))
            throw ProbeError("There is no option " + word + ". See cuatlas-probe --help.");
        else
            options.binaries.push_back(word);
    }
    return options;
}

ProbeJob jobOf(const Options& options)
{
    if (options.jobAt) {
        std::ostringstream bytes;
        bytes << std::cin.ignore(std::streamsize(*options.jobAt)).rdbuf();
        return decodeJob(bytes.view());
    }
    ProbeJob job = options.job;
    job.modules = moduleJobsOf(modulesInBinaries(options.binaries));
    return job;
}

void writeResult(const std::string& path, const std::string& text)
{
    std::ofstream file;
    if (!path.empty())
        file.open(path);
    std::ostream& stream = path.empty() ? std::cout : file;
    if (!(stream << text << std::flush))
        throw ProbeError("Cannot write " + (path.empty() ? "to standard output" : path) + ": " + std::strerror(errno));
}

int recordRun(const std::vector<std::string>& words)
{
    if (words.size() < 5 || words[1] != "-o" || words[3] != "--")
        throw ProbeError("Call it as: cuatlas-probe run -o FILE -- PROGRAM...");
    return runInForeground({words.begin() + 4, words.end()}, "cuatlas-probe", [&](const SnapshotPtr& snapshot) {
        std::ostringstream report;
        writeJsonReport(report, *snapshot);
        if (!snapshot->modules.empty() || std::filesystem::is_regular_file(words[2]))
            writeResult(words[2], report.str());
    });
}

} // namespace

int main(int argc, char** argv)
try {
    std::ios::sync_with_stdio(false);
    const std::vector<std::string> words(argv + 1, argv + argc);
    if (!words.empty() && words.front() == "run" && std::ranges::count(words, "--") > 0)
        return recordRun(words);
    const Options options = parseOptions(words);
    if (options.help) {
        std::cout << usage;
        return 0;
    }
    const ProbeJob job = jobOf(options);
    startWatchdog(options.timeout);
    const Probe probe = runProbeJob(job, beginStep);
    beginStep("writing its result");
    writeResult(options.output, probeFileText(probe));
    for (const DeviceProbe& device : probe.devices)
        for (const std::string& problem : device.problems)
            std::cerr << "cuatlas-probe: " << device.device.name << ": " << problem << '\n';
    return 0;
} catch (const std::exception& error) {
    std::cerr << "cuatlas-probe: " << error.what() << '\n';
    return 2;
}

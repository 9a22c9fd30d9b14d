#include "core/probe/probe_runner.h"

#include "core/base/text.h"
#include "core/device/job.h"
#include "core/device/probe_error.h"
#include "core/device/probe_file.h"
#include "core/model/probe_rules.h"
#include "core/system/process.h"

#include <QFile>
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <sys/utsname.h>

namespace cuatlas {
namespace {

using End = ProcessResult::End;

constexpr std::string_view probeSpeaks = "cuatlas-probe: ";
/// A host's shell may greet before it runs a command, so the probe file starts after this line.
constexpr std::string_view resultFollows = "cuatlas-probe-result";

std::string probeProgram()
{
    const char* chosen = std::getenv("CUATLAS_PROBE");
    return chosen != nullptr
               ? chosen
               : std::filesystem::read_symlink("/proc/self/exe").replace_filename("cuatlas-probe").string();
}

std::string programOf(const ProbeRequest& request)
{
    return request.program.empty() ? probeProgram() : request.program;
}

[[noreturn]] void programIsMissing(const std::string& path)
{
    throw ProbeError(fmt::format("The probe program, {}, is missing or cannot be run. Install cuatlas again.", path));
}

/// Standard input brings the program with its job after it. Their file is unlinked before it is written, so nothing
/// stays however the connection ends. It is one line with no single quote, which any login shell passes on to sh.
std::string remoteCommand(std::size_t programBytes, std::chrono::seconds stepLimit)
{
    utsname here{};
    uname(&here);
    return fmt::format(
        R"sh(sh -c 'test "$(uname -sm)" = "Linux {0}" || {{ echo "it is $(uname -sm), not Linux {0}" >&2; exit 126; }}; )sh"
        R"sh(for d in "${{TMPDIR:-/tmp}}" /dev/shm "$HOME"; do f=$(mktemp "$d/cuatlas.XXXXXX" 2>/dev/null) || continue; )sh"
        R"sh(chmod 700 "$f"; test -x "$f" && break; rm -f "$f"; f=; done; )sh"
        R"sh(test -n "$f" || {{ echo "it has no temporary folder that programs can run from" >&2; exit 126; }}; )sh"
        R"sh(exec 3<"$f" 4>"$f"; rm -f "$f"; cat >&4 || exit 126; exec 4>&-; )sh"
        R"sh(echo {1}; /proc/self/fd/3 --job-at {2} --timeout {3} <&3; exit $?')sh",
        here.machine, resultFollows, programBytes, stepLimit.count());
}

ProcessRequest processFor(const ProbeRequest& request, const ProbeJob& job)
{
    const std::string program = programOf(request);
    ProcessRequest process{.timeout = request.limit, .separateErrors = true};
    if (request.host.empty()) {
        process.arguments = {program, "--job-at", "0", "--timeout", std::to_string(request.stepLimit.count())};
    } else {
        QFile file(QString::fromStdString(program));
        if (!file.open(QIODevice::ReadOnly))
            programIsMissing(program);
        process.input = file.readAll().toStdString();
        // A terminal would mangle the bytes, and a login's own command and port forwardings would get in the way.
        process.arguments = {"ssh",
                             "-T",
                             "-oRemoteCommand=none",
                             "-oClearAllForwardings=yes",
                             "--",
                             request.host,
                             remoteCommand(process.input.size(), request.stepLimit)};
        process.mayAskOnTerminal = true;
    }
    process.input += encodeJob(job);
    return process;
}

std::string whyItFailed(const ProbeRequest& request, const ProcessResult& result)
{
    const bool remote = !request.host.empty();
    const std::string onHost = remote ? fmt::format("On {}: ", request.host) : "";
    const std::string_view words = trimmed(result.errors);
    if (result.end == End::TimedOut)
        return fmt::format("{}The probe gave no answer in {}, and was stopped.", onHost,
                           counted(request.limit.count(), "second"));
    if (const std::size_t own = words.rfind(probeSpeaks); result.exitCode == 2 && own != std::string_view::npos)
        return onHost + std::string(words.substr(own + probeSpeaks.size()));
    if (!remote)
        return fmt::format("The probe {}. {}", result.failure(), words);

    constexpr int sshFailed = 255;
    constexpr int signalBase = 128;
    if (result.end == End::NotStarted)
        return "There is no ssh program on the PATH. Install an OpenSSH client.";
    if (result.end == End::Crashed || result.exitCode == sshFailed)
        return fmt::format("ssh could not run the probe on {}: {}", request.host,
                           words.empty() ? result.failure() : words);
    if (result.exitCode > signalBase)
        return fmt::format("{}The probe {}.", onHost,
                           ProcessResult{End::Crashed, result.exitCode - signalBase}.failure());
    return fmt::format("{} cannot run this build of the probe: {}\nBuild cuatlas-probe there, run it, and open its "
                       "file here.",
                       request.host, words);
}

ProbePtr runJob(const ProbeRequest& request, const ProbeJob& job, const std::stop_token& stop)
{
    const ProcessResult result = runProcess(processFor(request, job), stop);
    if (result.end == End::Cancelled)
        return nullptr;
    if (result.end == End::NotStarted && request.host.empty())
        programIsMissing(programOf(request));
    if (!result.succeeded())
        throw ProbeError(whyItFailed(request, result));

    std::string_view text = result.output;
    if (!request.host.empty()) {
        const std::size_t marker = text.find(resultFollows);
        if (marker == std::string_view::npos)
            throw ProbeError(fmt::format("{} did not run the probe. Its login may allow no commands.", request.host));
        text = trimmed(text.substr(marker + resultFollows.size()));
    }
    return std::make_shared<Probe>(parseProbeFile(text.substr(0, text.find('\n'))));
}

Bytes cubinBytesOf(const ProbeJob& job)
{
    Bytes total = 0;
    for (const ModuleJob& module : job.modules)
        total += module.cubin->size();
    return total;
}

} // namespace

ProbePtr runProbe(const ProbeRequest& request, const std::vector<Module>& modules, const std::stop_token& stop)
{
    if (request.host.starts_with('-') || request.host.find_first_of(" \t\r\n") != std::string::npos)
        throw ProbeError(fmt::format("\"{}\" is not a host. Give a name or user@name, and put ports and other options "
                                     "in your ssh configuration.",
                                     request.host));
    ProbeJob job{.devices = request.devices, .modules = moduleJobsOf(modules)};

    // Most of a large library is for other architectures, and asking first is quicker than sending it.
    constexpr Bytes mostSentUnasked = 32 << 20;
    if (cubinBytesOf(job) > mostSentUnasked) {
        const ProbePtr listing = runJob(request, {.listOnly = true}, stop);
        if (!listing)
            return nullptr;
        std::erase_if(job.modules, [&](const ModuleJob& module) {
            return std::ranges::none_of(listing->available,
                                        [&](const DeviceName& device) { return runsOn(module.arch, device.arch); });
        });
    }
    return runJob(request, job, stop);
}

} // namespace cuatlas

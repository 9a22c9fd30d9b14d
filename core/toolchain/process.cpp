#include "core/toolchain/process.h"

#include "core/toolchain/write_fence.h"

#include <QDeadlineTimer>
#include <QProcess>

#include <sys/prctl.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstring>

namespace cuatlas {
namespace {

std::atomic<bool> allStopped = false;

} // namespace

std::chrono::milliseconds toolTimeout(std::chrono::milliseconds usual)
{
    const int seconds = qEnvironmentVariableIntValue("CUATLAS_TIMEOUT_SECONDS");
    return seconds > 0 ? std::chrono::seconds(seconds) : usual;
}

void stopAllProcesses()
{
    allStopped = true;
}

std::string ProcessResult::failure() const
{
    switch (end) {
    case End::NotStarted:
        return "could not be started";
    case End::Crashed:
        return std::string("was ended by a signal (") + strsignal(exitCode) + ")";
    case End::TimedOut:
        return "took too long and was stopped; CUATLAS_TIMEOUT_SECONDS gives it longer";
    case End::Cancelled:
        return "was cancelled";
    case End::Exited:
        break;
    }
    return "exited with status " + std::to_string(exitCode);
}

ProcessResult runProcess(const ProcessRequest& request, const std::stop_token& stop)
{
    using End = ProcessResult::End;
    const auto stopped = [&] { return stop.stop_requested() || allStopped; };
    if (stopped())
        return {.end = End::Cancelled};

    QStringList arguments;
    for (const std::string& argument : request.arguments)
        arguments << QString::fromStdString(argument);
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const auto& [name, value] : request.environment)
        environment.insert(QString::fromStdString(name), QString::fromStdString(value));

    const WriteFence fence(request.writableFolders);
    QProcess process;
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(QString::fromStdString(request.directory));
    process.setProcessChannelMode(request.separateErrors ? QProcess::SeparateChannels : QProcess::MergedChannels);
    process.setChildProcessModifier([&fence, ownGroup = !request.mayAskOnTerminal] {
        // A group of its own lets us end nvcc together with the tools that it starts.
        if (ownGroup)
            setpgid(0, 0);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        fence.enclose();
    });
    const QString program = arguments.takeFirst();
    process.start(program, arguments);
    if (!process.waitForStarted(-1))
        return {.end = End::NotStarted, .output = process.errorString().toStdString()};
    const auto group = pid_t(process.processId());
    process.write(request.input.data(), qint64(request.input.size()));
    process.closeWriteChannel();

    ProcessResult result;
    const QDeadlineTimer deadline(request.timeout);
    constexpr int pollMilliseconds = 20;
    while (process.state() != QProcess::NotRunning && !process.waitForFinished(pollMilliseconds)) {
        if (stopped() || deadline.hasExpired()) {
            result.end = stopped() ? End::Cancelled : End::TimedOut;
            kill(request.mayAskOnTerminal ? group : -group, SIGKILL);
        }
    }
    if (result.end == End::Exited && process.exitStatus() == QProcess::CrashExit)
        result.end = End::Crashed;
    if (!request.mayAskOnTerminal)
        kill(-group, SIGKILL);
    result.exitCode = process.exitCode();
    result.output = process.readAllStandardOutput().toStdString();
    if (request.separateErrors)
        result.errors = process.readAllStandardError().toStdString();
    return result;
}

CommandRecord recordOf(const ProcessRequest& request, const ProcessResult& result)
{
    const bool exited = result.end == ProcessResult::End::Exited;
    return {.arguments = request.arguments,
            .directory = request.directory,
            .output =
                result.output + result.errors + (exited ? "" : "\n" + request.arguments[0] + " " + result.failure()),
            .exitCode = exited ? result.exitCode : -1};
}

} // namespace cuatlas

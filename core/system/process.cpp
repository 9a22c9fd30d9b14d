#include "core/system/process.h"

#include "core/system/write_fence.h"

#include <QDeadlineTimer>
#include <QProcess>
#include <QStandardPaths>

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

std::string findProgram(const std::string& name, const std::string& searchPath)
{
    const QStringList folders = QString::fromStdString(searchPath).split(':', Qt::SkipEmptyParts);
    return QStandardPaths::findExecutable(QString::fromStdString(name), folders).toStdString();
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
    for (const std::string& name : request.withoutVariables)
        environment.remove(QString::fromStdString(name));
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
    const bool isOurTool = !request.mayAskOnTerminal && !request.isUsers;
    const std::stop_callback endAtOnce(isOurTool ? stop : std::stop_token(), [group] { kill(-group, SIGKILL); });
    process.write(request.input.data(), qint64(request.input.size()));
    process.closeWriteChannel();

    ProcessResult result;
    const QDeadlineTimer deadline(request.timeout);
    constexpr int pollMilliseconds = 20;
    const auto passOutputOn = [&] {
        if (request.onOutput && process.bytesAvailable() > 0)
            request.onOutput(process.readAllStandardOutput().toStdString());
    };
    QDeadlineTimer grace;
    while (process.state() != QProcess::NotRunning && !process.waitForFinished(pollMilliseconds)) {
        passOutputOn();
        if (!stopped() && !deadline.hasExpired())
            continue;
        if (request.isUsers && result.end == End::Exited) {
            kill(-group, SIGINT);
            grace.setRemainingTime(std::chrono::seconds(1));
        }
        result.end = stopped() ? End::Cancelled : End::TimedOut;
        if (grace.hasExpired())
            kill(request.mayAskOnTerminal ? group : -group, SIGKILL);
    }
    passOutputOn();
    if (result.end == End::Exited && process.exitStatus() == QProcess::CrashExit)
        result.end = isOurTool && stop.stop_requested() ? End::Cancelled : End::Crashed;
    if (isOurTool)
        kill(-group, SIGKILL);
    result.exitCode = process.exitCode();
    result.output = process.readAllStandardOutput().toStdString();
    if (request.separateErrors)
        result.errors = process.readAllStandardError().toStdString();
    return result;
}

} // namespace cuatlas

#include "core/base/foreground.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstring>
#include <iostream>
#include <system_error>

namespace cuatlas {
namespace {

constexpr std::array endingSignals{SIGINT, SIGQUIT, SIGTERM, SIGHUP};

std::atomic<pid_t> runningChild = 0;
std::atomic<bool> interrupted = false;

void onEndingSignal(int number, siginfo_t* sender, void*)
{
    interrupted = true;
    // The terminal signals the child itself.
    if (sender->si_code != SI_KERNEL && runningChild > 0)
        kill(runningChild, number);
}

} // namespace

Foreground::Foreground()
{
    for (const int number : {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGPIPE, SIGCHLD})
        sigaction(number, nullptr, &m_inherited[number]);
    std::signal(SIGCHLD, SIG_DFL);
}

int Foreground::runApart(const std::function<void()>& work) const
{
    // Until each side has its own actions, a signal waits.
    sigset_t ending;
    sigset_t usual;
    sigemptyset(&ending);
    for (const int number : endingSignals)
        sigaddset(&ending, number);
    sigprocmask(SIG_BLOCK, &ending, &usual);
    const pid_t child = fork();
    if (child == 0) {
        for (const auto& [number, action] : m_inherited)
            sigaction(number, &action, nullptr);
        sigprocmask(SIG_SETMASK, &usual, nullptr);
        work();
        _exit(0);
    }
    const int error = errno;
    runningChild = child;
    struct sigaction forward {};
    forward.sa_sigaction = onEndingSignal;
    forward.sa_flags = SA_SIGINFO;
    for (const int number : endingSignals)
        if (m_inherited.at(number).sa_handler != SIG_IGN)
            sigaction(number, &forward, nullptr);
    sigprocmask(SIG_SETMASK, &usual, nullptr);
    if (child < 0)
        throw std::system_error(error, std::generic_category(), "cannot start a process");
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    runningChild = 0;
    return status;
}

int Foreground::runCommand(const std::vector<std::string>& command,
                           const std::map<std::string, std::string>& environment) const
{
    return runApart([&] {
        for (const auto& [name, value] : environment)
            setenv(name.c_str(), value.c_str(), 1);
        std::vector<char*> arguments;
        arguments.reserve(command.size() + 1);
        for (const std::string& word : command)
            arguments.push_back(const_cast<char*>(word.c_str()));
        arguments.push_back(nullptr);
        execvp(arguments.front(), arguments.data());
        const int error = errno;
        std::cerr << "cuatlas: " << command.front() << ": " << std::strerror(error) << '\n';
        // As a shell exits.
        _exit(error == ENOENT ? 127 : 126);
    });
}

bool Foreground::wasInterrupted()
{
    return interrupted;
}

int Foreground::passOn(int status)
{
    if (WIFEXITED(status))
        return WEXITSTATUS(status);
    const rlimit noCore{};
    setrlimit(RLIMIT_CORE, &noCore);
    std::signal(WTERMSIG(status), SIG_DFL);
    raise(WTERMSIG(status));
    return 128 + WTERMSIG(status);
}

} // namespace cuatlas

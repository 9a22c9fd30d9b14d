#include "app/cli/interrupt.h"

#include "app/cli/command_line.h"
#include "core/system/process.h"

#include <semaphore.h>
#include <unistd.h>

#include <csignal>
#include <thread>

namespace cuatlas {
namespace {

sem_t signalled;

void stopOnSignal(const std::stop_source& source)
{
    while (sem_wait(&signalled) != 0) {
    }
    source.request_stop();
    stopAllProcesses();
    exitAfterGrace(Interrupted);
}

} // namespace

void exitAfterGrace(int status)
{
    std::thread([status] {
        // Time enough to kill the compilers and remove their folders. Work that asks no stop token is not waited for.
        std::this_thread::sleep_for(std::chrono::seconds(2));
        _exit(status);
    }).detach();
}

std::stop_token interruptToken()
{
    static const std::stop_source source = [] {
        // Posting a semaphore is safe in a signal handler, and requesting a stop is not.
        sem_init(&signalled, 0, 0);
        std::stop_source created;
        std::thread(stopOnSignal, created).detach();
        struct sigaction action {};
        action.sa_handler = [](int) { sem_post(&signalled); };
        action.sa_flags = SA_RESTART;
        struct sigaction onHangUp {};
        sigaction(SIGHUP, nullptr, &onHangUp);
        // As nohup has it.
        if (onHangUp.sa_handler != SIG_IGN)
            sigaction(SIGHUP, &action, nullptr);
        sigaction(SIGINT, &action, nullptr);
        sigaction(SIGTERM, &action, nullptr);
        // A write past `ulimit -f` then fails as one to a full disk does.
        std::signal(SIGXFSZ, SIG_IGN);
        return created;
    }();
    return source.get_token();
}

} // namespace cuatlas

#include "core/device/watchdog.h"

#include <array>
#include <csignal>
#include <string_view>
#include <unistd.h>

namespace cuatlas {
namespace {

// A signal handler may not allocate.
std::array<char, 256> currentStep{};
unsigned stepSeconds = 0;

void giveUp(int signal)
{
    const bool hung = signal == SIGALRM;
    for (const std::string_view part :
         {hung ? "cuatlas-probe: The probe hung while " : "cuatlas-probe: The probe crashed while ",
          static_cast<const char*>(currentStep.data()),
          hung ? ", and was stopped. Check with nvidia-smi that the GPU answers.\n"
               : ". The fault may be the driver's: see whether other CUDA programs run.\n"})
        if (write(STDERR_FILENO, part.data(), part.size()) < 0)
            break;
    _exit(2);
}

} // namespace

void startWatchdog(unsigned seconds)
{
    stepSeconds = seconds;
    for (const int signal : {SIGALRM, SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT})
        std::signal(signal, giveUp);
}

void beginStep(const std::string& step)
{
    currentStep[step.copy(currentStep.data(), currentStep.size() - 1)] = '\0';
    alarm(stepSeconds);
}

} // namespace cuatlas

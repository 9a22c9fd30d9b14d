#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <stop_token>
#include <string>
#include <vector>

namespace cuatlas {

/// `usual`, unless the user has set CUATLAS_TIMEOUT_SECONDS.
std::chrono::milliseconds toolTimeout(std::chrono::milliseconds usual);

struct ProcessRequest {
    /// The program, then its arguments. No shell is involved.
    std::vector<std::string> arguments;
    std::string directory;
    /// Set on top of our own environment.
    std::map<std::string, std::string> environment;
    /// Taken out of our own first.
    std::vector<std::string> withoutVariables;
    std::string input;
    std::chrono::milliseconds timeout = toolTimeout(std::chrono::minutes(30));
    /// Otherwise standard error is mixed into `output`, in order.
    bool separateErrors = false;
    /// It stays in our process group, where it can ask for a password, and a stop then ends it alone.
    bool mayAskOnTerminal = false;
    /// Where not empty, the kernel lets the process write only under these folders and /dev (Linux 5.13 and later).
    std::vector<std::string> writableFolders;
    /// The user's own command. A stop first interrupts it, so that it can remove a half-written file, and a server that
    /// it starts may outlive it.
    bool isUsers = false;
    /// Takes the output as it comes, in place of `ProcessResult::output`.
    std::function<void(const std::string&)> onOutput;
};

struct ProcessResult {
    enum class End : std::uint8_t { Exited, NotStarted, Crashed, TimedOut, Cancelled };

    End end = End::Exited;
    /// After a crash, the signal's number.
    int exitCode = 0;
    std::string output;
    std::string errors;

    bool succeeded() const { return end == End::Exited && exitCode == 0; }
    /// "exited with status 2", "was not found", ...
    std::string failure() const;
};

/// Blocks until the process ends. A timeout or a stop kills it, and none of its descendants outlives it.
ProcessResult runProcess(const ProcessRequest& request, const std::stop_token& stop = {});

/// The program's path, looked for in the folders of `searchPath` or else of PATH. Empty where there is none.
std::string findProgram(const std::string& name, const std::string& searchPath = {});

/// Acts as a stop for every process, now and later. Returns at once.
void stopAllProcesses();

} // namespace cuatlas

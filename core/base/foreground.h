#pragma once

#include <csignal>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace cuatlas {

/// Runs children in the foreground as a shell does: they have our terminal, files and signals, and Ctrl+C is theirs to
/// handle. Make it before any library has changed a signal's action.
class Foreground {
public:
    Foreground();

    /// These return a status as waitpid gives it.
    int runCommand(const std::vector<std::string>& command,
                   const std::map<std::string, std::string>& environment) const;
    /// In a copy of this process, so that no crash of it is ours.
    int runApart(const std::function<void()>& work) const;

    /// Whether we were told to end while a child ran.
    static bool wasInterrupted();
    /// The exit status that passes a child's on. One that a signal ended ends us by the same.
    static int passOn(int status);

private:
    std::map<int, struct sigaction> m_inherited;
};

} // namespace cuatlas

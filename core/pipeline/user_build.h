#pragma once

#include "core/pipeline/analyze.h"

namespace cuatlas {

/// A build command that the user typed. It runs unchanged, in their own folder, and is watched.
class UserBuild {
public:
    /// Never fails for a fault of ours: the command then runs unwatched, and `fault` says why.
    UserBuild(std::vector<std::string> command, std::string directory);

    /// The command as a shell reads it. Only what needs a shell gets one.
    static std::vector<std::string> commandOf(const std::string& line);

    /// What to set in its environment, for a caller that runs it itself and then calls `finish`.
    std::map<std::string, std::string> environment() const;
    void finish(bool succeeded);

    /// Runs it with no input, passes its output on as it comes, and calls `finish`. A stop interrupts it as Ctrl+C
    /// would. Returns how it failed, or nothing.
    std::string run(const std::function<void(const std::string&)>& output, const std::stop_token& stop);

    const std::string& fault() const { return m_fault; }
    /// Maps what it compiled. Only where there is no fault.
    Request request(Request base) const;

private:
    std::vector<std::string> m_command;
    std::string m_directory;
    std::shared_ptr<WatchedCommand> m_watched;
    std::string m_fault;
};

} // namespace cuatlas

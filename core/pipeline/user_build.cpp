#include "core/pipeline/user_build.h"

#include "core/base/input_error.h"
#include "core/base/text.h"
#include "core/build/watched_command.h"

namespace cuatlas {

UserBuild::UserBuild(std::vector<std::string> command, std::string directory)
    : m_command(std::move(command)), m_directory(std::move(directory))
{
    try {
        m_watched = std::make_shared<WatchedCommand>(m_command, m_directory);
    } catch (const std::exception& error) {
        m_fault = causeOf(error);
    }
}

std::vector<std::string> UserBuild::commandOf(const std::string& line)
{
    const Words words = splitWords(line);
    const bool needsShell =
        line.find_first_of(";&|<>()$`*?~{#\n") != std::string::npos || (!words.empty() && contains(words.front(), "="));
    return needsShell ? Words{"sh", "-c", line} : words;
}

std::map<std::string, std::string> UserBuild::environment() const
{
    return m_watched ? m_watched->request().environment : Environment();
}

void UserBuild::finish(bool succeeded)
{
    if (m_watched)
        m_watched->finish(succeeded);
}

std::string UserBuild::run(const std::function<void(const std::string&)>& output, const std::stop_token& stop)
{
    const ProcessResult ran = runProcess({.arguments = m_command,
                                          .directory = m_directory,
                                          .environment = environment(),
                                          .timeout = std::chrono::days(365),
                                          .isUsers = true,
                                          .onOutput = output},
                                         stop);
    if (ran.end == ProcessResult::End::NotStarted || ran.end == ProcessResult::End::Cancelled)
        m_fault = m_command.front() + " " + ran.failure();
    else
        finish(ran.succeeded());
    return ran.succeeded() ? "" : m_command.front() + " " + ran.failure();
}

Request UserBuild::request(Request base) const
{
    base.paths = {m_watched->root()};
    base.built = m_watched;
    return base;
}

} // namespace cuatlas

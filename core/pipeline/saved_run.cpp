#include "core/pipeline/saved_run.h"

#include "core/compiler/cache.h"
#include "core/run/user_run.h"
#include "core/saved/json_report.h"
#include "core/system/process.h"
#include "core/system/save_file.h"

#include <sys/wait.h>

#include <filesystem>

namespace cuatlas {
namespace {

std::string runsFolder()
{
    return Cache::folder() + "/runs/";
}

} // namespace

SavedRun runAndSave(const std::vector<std::string>& command, const std::string& directory,
                    const std::function<void(const std::string&)>& output, const std::stop_token& stop)
{
    const UserRun run(command);
    const ProcessResult ran = runProcess({.arguments = command,
                                          .directory = directory,
                                          .environment = run.environment(),
                                          .timeout = std::chrono::days(365),
                                          .isUsers = true,
                                          .onOutput = output},
                                         stop);
    SavedRun saved{runsFolder() + std::filesystem::path(command.front()).filename().string() + " run.json",
                   ran.succeeded() ? "" : command.front() + " " + ran.failure()};
    if (ran.end == ProcessResult::End::NotStarted)
        throw InputError(saved.failure);
    const Snapshot snapshot = run.map(ran.end == ProcessResult::End::Exited    ? W_EXITCODE(ran.exitCode, 0)
                                      : ran.end == ProcessResult::End::Crashed ? W_EXITCODE(0, ran.exitCode)
                                                                               : W_EXITCODE(0, SIGINT));
    std::filesystem::create_directories(runsFolder());
    saveFile(saved.path, [&](std::ostream& out) { writeJsonReport(out, snapshot); });
    return saved;
}

bool isSavedRun(const std::string& path)
{
    return path.starts_with(runsFolder());
}

} // namespace cuatlas

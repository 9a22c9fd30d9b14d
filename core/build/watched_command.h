#pragma once

#include "core/build/build_context.h"
#include "core/compiler/kept_steps.h"
#include "core/system/file_times.h"

namespace cuatlas {

/// A build command of the user's own, which runs unchanged and where they are, and what was seen of it.
class WatchedCommand {
public:
    /// Throws InputError where it cannot be watched.
    WatchedCommand(Words words, const std::string& directory);
    ~WatchedCommand();

    /// How to run it. The caller does that, and then calls `finish`.
    ProcessRequest request() const;
    void finish(bool succeeded);

    /// The folder of the project that it built.
    const std::string& root() const { return m_root; }
    /// What it compiled, with what it found up to date. The commands are remembered for the root.
    Project project() const;
    KeptSteps keptSteps() const { return {m_trace, m_journal}; }

private:
    std::string findRoot() const;
    std::vector<BuildInput> inputs(const Project& seen) const;
    /// Such as `make a.o`, which must not come to stand for the whole folder.
    bool isOnlyAPart(const FolderSurvey& survey, const std::optional<Recording>& earlier, const Project& seen,
                     const Project& project) const;
    void remember(const FolderSurvey& survey, const Project& seen, bool isWhole, Project& project) const;

    ShellCommand m_command;
    std::chrono::system_clock::time_point m_started = markFileTime();
    std::unique_ptr<QTemporaryDir> m_folder;
    Trace m_trace;
    Journal m_journal;
    std::string m_root;
    bool m_succeeded = false;
};

} // namespace cuatlas

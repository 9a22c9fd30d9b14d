#pragma once

#include "core/preload/protocol.h"
#include "core/system/process.h"
#include "core/system/shell_words.h"

#include <set>

namespace cuatlas {

/// One of a compiler's tools, as it ended.
struct TracedTool {
    std::string name;
    int status = 0;
    /// By the names in `preload::kept`.
    std::map<std::string, std::string> values;

    /// Empty where there is none.
    std::string value(const std::string& key) const;
};

/// What the processes of a trace did.
struct Journal {
    /// CUDA compiles and links, and what moves their objects, in the order in which they started.
    std::vector<ShellCommand> commands;
    /// By the id of their command.
    std::map<std::string, std::vector<TracedTool>> tools;
    std::map<preload::RecordKind, std::set<std::string>> paths;
    /// How many commands had started when a placeholder was first run or read. Empty where none was.
    std::optional<std::size_t> placeholderUsedAfter;

    const std::set<std::string>& pathsOf(preload::RecordKind kind) const;
};

/// Watches processes, and all that they start, through a library that is preloaded into them.
class Trace {
public:
    struct Options {
        preload::Mode mode = preload::Mode::Script;
        /// Runs in the place of any other nvcc.
        std::string nvcc;
        /// Folders that hold files at their real paths under themselves. Those files hide the real ones.
        Words overlays;
    };

    /// `folder` must exist, and outlive the trace. Throws InputError where it cannot be written.
    Trace(std::string folder, const Options& options);

    /// False where the library cannot be loaded on this machine. Processes then run unwatched.
    bool isWatching() const { return !m_library.empty(); }
    /// Adds what makes the process a part of this trace.
    void follow(ProcessRequest& request) const;

    Journal journal() const;
    /// The file that a tool's value names; empty where it kept none.
    std::string keptFile(const TracedTool& tool, const std::string& key) const;

private:
    Trace(std::string folder, const Options& options, std::string library);
    static std::string workingLibrary();

    std::string m_folder;
    std::string m_library;
};

/// Why `Trace::isWatching` can be false.
constexpr const char* whyNotWatching =
    "cuatlas cannot preload its library here. That needs a cache or temporary folder that allows programs, and a glibc "
    "no older than the one that cuatlas was built with";

} // namespace cuatlas

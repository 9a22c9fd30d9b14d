#pragma once

#include "core/base/input_error.h"
#include "core/model/failure.h"
#include "core/model/fatbins.h"
#include "core/model/instance_names.h"
#include "core/model/module.h"
#include "core/model/run.h"

#include <algorithm>

namespace cuatlas {

/// An input, or a part of one, that has no map.
struct Unread {
    enum class Cause : std::uint8_t {
        /// Missing, damaged, foreign, or without device code.
        Unreadable,
        /// A part that cannot be mapped by its nature, such as LTO-IR.
        Skipped,
        /// The build system or the compiler failed for a reason other than a limit.
        BuildFailed,
        /// The build compiles it, or may, and its command is not known.
        NotSeen,
        /// It has a map, but from flags that may not be its build's.
        GuessedFlags,
    };

    /// What a later step has to tell from other reasons.
    enum class Detail : std::uint8_t { None, NoDeviceCode, ChangedWhileRead, EditedWhileCompiled, StillCompiling };

    std::string input;
    /// One line: the cause and, where there is one, what to do next.
    std::string reason;
    Cause cause = Cause::Unreadable;
    /// The tool's own words.
    std::string output;
    Detail detail = Detail::None;

    static Unread of(std::string input, const InputError& error, Cause cause = Cause::Unreadable);
    static Unread withoutDeviceCode(std::string input);

    /// It might have had a map, so a verdict without it is only of the rest.
    bool isLoss() const { return cause != Cause::Skipped; }
    /// A gap in what was seen of a build, as against a file that cannot be read.
    bool isOfBuild() const { return isLoss() && cause != Cause::Unreadable; }
};

/// A child process that the analysis ran, or whose result it took from the cache.
struct CommandRecord {
    std::vector<std::string> arguments;
    std::string directory;
    std::string output;
    int exitCode = 0;
    bool cached = false;

    /// Quoted for pasting into a POSIX shell.
    std::string commandLine() const;
};

/// A variable that a project's build files invite the user to set.
struct ProjectOption {
    std::string name;
    std::string value;
    std::string description;
    /// What turns it on, where it is a switch that is off.
    std::string onValue;
};

/// What a project offers to choose from, for the settings dialog.
struct ProjectChoices {
    std::vector<std::string> targets;
    std::vector<std::string> presets;
    std::vector<ProjectOption> options;
    /// Only a run of the project's recipes would show all its compiles, and the user has yet to be asked.
    bool wantsBuild = false;

    void operator+=(const ProjectChoices& more);
};

/// How much of a build was seen. `Snapshot::unread` has the sources that lack a map, each with the cause.
struct Coverage {
    /// The CUDA sources that the build is known to compile; 0 where the input is no build.
    std::size_t sources = 0;
    std::size_t mapped = 0;
    /// The project's .cu files that this build does not compile.
    std::vector<std::string> notBuilt;

    void operator+=(const Coverage& more);
};

/// The CUDA Toolkit that compiled the sources.
struct UsedToolkit {
    ToolkitVersion version = 0;
    std::string folder;

    /// "CUDA 13.0"
    std::string name() const { return "CUDA " + releaseText(version); }
    /// "CUDA 13.0 in /usr/local/cuda"
    std::string text() const { return name() + " in " + folder; }
};

struct AppliedProbe;

/// The whole result of one analysis. It is never changed once it is shared.
struct Snapshot {
    std::vector<Module> modules;
    std::vector<Unread> unread;
    /// The first cause first. There is then at least one module, if only to stand for a log.
    std::vector<Failure> failures;
    std::vector<Fatbins> fatbins;
    std::vector<CommandRecord> commands;
    /// Whole sentences about the analysis as a whole, such as what a toolkit would add.
    std::vector<std::string> notes;
    std::optional<UsedToolkit> toolkit;
    ProjectChoices choices;
    Coverage coverage;
    /// Absolute paths of the files and folders whose change makes this snapshot stale. Some may not exist yet.
    std::vector<std::string> dependencies;
    /// What a real GPU says of it; null with no probe. See probe.h.
    std::shared_ptr<const AppliedProbe> probe;
    /// Null unless a watched run is among the inputs.
    std::shared_ptr<const Run> run;

    InstanceNames instanceNames;

    /// What to call one of its kernels or device functions. Only once it is whole.
    std::string nameOf(const Function& function) const { return instanceNames.of(modules, function.symbol); }
    /// Nothing was left out or guessed. Only then may anything say that it fits.
    bool isComplete() const { return std::ranges::none_of(unread, &Unread::isLoss); }
};

using SnapshotPtr = std::shared_ptr<const Snapshot>;

/// A module, or one of its kernels, by index into one snapshot.
struct Place {
    std::size_t module = 0;
    std::optional<std::size_t> kernel;

    bool operator==(const Place&) const = default;
};

/// In ascending order.
std::vector<Arch> architecturesOf(const Snapshot& snapshot);
std::vector<std::string> namesOf(const std::vector<Arch>& archs);

/// Whether its modules only stand for logs of errors, and have no size at all.
bool isOnlyMessages(const Snapshot& snapshot);
/// Its module, or else the first one.
Place placeOf(const Snapshot& snapshot, const Failure& failure);

} // namespace cuatlas

#pragma once

#include "core/model/module.h"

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
    };

    std::string input;
    /// One line: the cause and, where there is one, what to do next.
    std::string reason;
    Cause cause = Cause::Unreadable;
    /// The tool's own words.
    std::string output;

    /// It might have had a map, so a verdict without it is only of the rest.
    bool isLoss() const { return cause != Cause::Skipped; }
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

/// What a project offers to choose from, for the settings dialog.
struct ProjectChoices {
    std::vector<std::string> targets;
    std::vector<std::string> presets;
};

struct AppliedProbe;

/// The whole result of one analysis. It is never changed once it is shared.
struct Snapshot {
    std::vector<Module> modules;
    std::vector<Unread> unread;
    std::vector<CommandRecord> commands;
    /// Whole sentences about the analysis as a whole, such as what a toolkit would add.
    std::vector<std::string> notes;
    /// "CUDA 13.0 in /usr/local/cuda"; empty where none was used.
    std::string toolkit;
    ProjectChoices choices;
    /// Absolute paths of the files and folders whose change makes this snapshot stale. Some may not exist yet.
    std::vector<std::string> dependencies;
    /// What a real GPU says of it; null with no probe. See probe.h.
    std::shared_ptr<const AppliedProbe> probe;

    bool isPartlyUnread() const { return std::ranges::any_of(unread, &Unread::isLoss); }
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

} // namespace cuatlas

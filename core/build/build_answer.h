#pragma once

#include "core/build/build_inputs.h"
#include "core/model/snapshot.h"

namespace cuatlas {

/// What a build said of itself when it was asked or watched, and what that holds for.
struct BuildAnswer {
    enum class Extent : std::uint8_t {
        Whole,
        /// Only a run of its recipes would show the rest.
        Unrun,
        /// A step failed, and those that wait for it did not start.
        CutShort,
        /// It did not get as far as its commands.
        None,
        /// Cut short, with fewer CUDA commands than a dry run lists.
        Lacking,
    };

    Extent extent = Extent::Whole;
    /// Where it is not whole: the cause, and the tool's own words.
    std::string reason;
    std::string output;
    bool ranRecipes = false;

    std::vector<ShellCommand> commands;
    /// The CMake targets with CUDA code, where `commands` are of the chosen ones alone.
    std::optional<Words> allTargets;
    std::vector<ProjectOption> options;
    Words notes;
    std::vector<BuildInput> inputs;
};

/// A build that the user ran through us.
struct Recording {
    /// The user's own command. Its environment has the variables that the build's files name.
    ShellCommand command;
    BuildAnswer answer;
    /// The project's .cu files at the time.
    Words sources;
};

std::string encoded(const BuildAnswer& answer);
std::string encoded(const Recording& recording);
/// These are empty for bytes that are damaged.
std::optional<BuildAnswer> decodedAnswer(std::string_view bytes);
std::optional<Recording> decodedRecording(std::string_view bytes);

} // namespace cuatlas

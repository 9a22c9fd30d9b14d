#pragma once

#include "core/model/arch.h"

#include <vector>

namespace cuatlas {

/// Whether the project's recipes may run, in our copy, where nothing less shows what they compile.
enum class BuildConsent : std::uint8_t {
    /// Where the kernel can fence their writes in.
    IfFenced,
    Given,
    Refused,
    /// They do not run, and `ProjectChoices::wantsBuild` says that they should.
    Ask,
};

/// The user's choices for a build. An empty field leaves the choice to the project.
struct BuildSettings {
    /// The folder that holds bin/nvcc.
    std::string toolkit;
    /// Only these are mapped, and sources are compiled for them.
    std::vector<Arch> architectures;
    /// A CMake build type.
    std::string configuration;
    /// A CMake configure preset.
    std::string preset;
    std::vector<std::string> targets;
    /// Passed to nvcc after the project's own flags.
    std::vector<std::string> extraFlags;
    /// NAME=VALUE, for CMake, make, Meson or configure.
    std::vector<std::string> variables;
    BuildConsent consent = BuildConsent::IfFenced;
    /// Leave aside the commands that `cuatlas build` has recorded for the project.
    bool ignoreRecording = false;
    /// Leave aside the project that a source or folder is in, and its flags.
    bool ignoreProject = false;

    bool operator==(const BuildSettings&) const = default;
};

} // namespace cuatlas

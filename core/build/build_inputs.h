#pragma once

#include "core/compiler/trace.h"

#include <chrono>

namespace cuatlas {

/// Something outside a build that decided its commands, and how it looked then.
struct BuildInput {
    enum class Kind : std::uint8_t {
        Existence,
        /// By its size and times.
        File,
        /// By its bytes, which outlast a checkout or a touch.
        Text,
        /// The names in a folder, without those that editors, builds and reports leave.
        Listing,
    };

    Kind kind = Kind::File;
    std::string path;
    std::string stamp;

    static BuildInput asItIs(Kind kind, const std::string& path);
    bool hasChanged() const { return asItIs(kind, path).stamp != stamp; }
};

/// What a watcher should follow of them.
Words pathsToWatch(const std::vector<BuildInput>& inputs);

/// Our environment, without what only tells of the terminal or the login.
Environment lastingEnvironment();

} // namespace cuatlas

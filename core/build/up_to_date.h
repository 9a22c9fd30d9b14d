#pragma once

#include "core/build/project.h"
#include "core/compiler/kept_steps.h"

namespace cuatlas {

/// The CUDA code that a watched build looked at and did not compile.
struct UpToDate {
    /// Each is named after its source, where that can be told.
    std::vector<NamedFile> objects;
    /// Programs and libraries, where they alone hold a source's code or a device link.
    std::vector<NamedFile> programs;
    /// The sources whose code is in those.
    std::set<std::string> sources;
    /// And the others.
    Words lost;

    bool isEmpty() const { return objects.empty() && programs.empty() && lost.empty(); }
};

/// `seen` is what the build did compile, since it `started`.
UpToDate findUpToDate(const Journal& journal, const Project& seen, const KeptSteps& kept,
                      std::chrono::system_clock::time_point started);

} // namespace cuatlas

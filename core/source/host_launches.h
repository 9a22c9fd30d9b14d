#pragma once

#include "core/model/snapshot.h"

#include <map>

namespace cuatlas {

/// Tells a kernel by the name that host code has for it. A kernel is known by its whole C++ name, which is the same in
/// every module.
class KernelNames {
public:
    explicit KernelNames(const Snapshot& snapshot);

    /// Empty where it is no kernel, or could be several.
    std::string kernelCalled(std::string_view hostSymbol) const;
    /// The same, or else whether it is one of several.
    bool mayBeKernel(std::string_view hostSymbol) const;

private:
    std::set<std::string> m_whole;
    /// By name without template arguments.
    std::map<std::string, std::set<std::string>> m_instances;
};

/// What one source's host code does with kernels.
struct HostLaunches {
    struct Site {
        std::string kernel;
        Launch launch;
        /// Nothing outside this source decides whether it happens.
        bool isFromMain = false;
        /// It is in `main`, and so is each opt-in of this source for its kernel, but later.
        bool precedesOptIn = false;
    };

    std::vector<Site> sites;
    /// For each kernel, the sizes that it opts in to. An empty one is not known, and the kernel "" is any.
    std::map<std::string, std::set<std::optional<Bytes>>> optIns;
    /// The kernels whose address it hands to other code.
    std::set<std::string> handedOn;
    bool hasMain = false;
    /// It asks what its GPU has, and so may leave out what that lacks.
    bool asksGpu = false;
};

/// From what `dumpHostCode` gives. Files are spelled as the compiler was given them.
HostLaunches hostLaunchesIn(std::string_view listing, const KernelNames& kernels);

} // namespace cuatlas

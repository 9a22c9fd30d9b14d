#pragma once

#include "core/model/module.h"
#include "core/model/probe.h"

#include <chrono>
#include <stop_token>

namespace cuatlas {

struct ProbeRequest {
    /// What the user would type after `ssh`: an alias or user@host. Empty for this machine.
    std::string host;
    /// Empty for all of them.
    std::vector<int> devices{0};
    /// The path of cuatlas-probe. Empty for the one that CUATLAS_PROBE names, or else the one beside this program.
    std::string program;
    /// The probe ends itself when one step takes this long.
    std::chrono::seconds stepLimit{60};
    /// We end it after this long, in case it or the connection is stuck beyond its own help.
    std::chrono::seconds limit{600};
};

/// Runs cuatlas-probe, here or over SSH, with the modules that have kept their cubins, and blocks until it is done.
/// Throws ProbeError. Returns null only when `stop` was requested.
ProbePtr runProbe(const ProbeRequest& request, const std::vector<Module>& modules, const std::stop_token& stop = {});

} // namespace cuatlas

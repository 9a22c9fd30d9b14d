#pragma once

#include "core/model/module.h"

namespace cuatlas {

/// A cubin, and the names to ask the driver about. It holds none of the map's figures that are to be confirmed.
struct ModuleJob {
    std::string name;
    Arch arch;
    ToolkitVersion toolkit = 0;
    bool relocatable = false;
    /// An upper bound on the device memory that loading it takes.
    Bytes memoryNeeded = 0;
    std::shared_ptr<const std::string> cubin;
    std::vector<std::string> variables;
    std::vector<std::string> kernels;
};

/// What cuatlas-probe is asked to do.
struct ProbeJob {
    /// Empty for all of them.
    std::vector<int> devices{0};
    /// Only name the devices.
    bool listOnly = false;
    std::vector<ModuleJob> modules;
};

/// One for each module that has its cubin. A device link stands for the objects that went into it.
std::vector<ModuleJob> moduleJobsOf(const std::vector<Module>& modules);

/// For cuatlas to send to the cuatlas-probe of its own release; never stored.
std::string encodeJob(const ProbeJob& job);
ProbeJob decodeJob(std::string_view bytes);

/// Parses "1", "0,2" or "all" for `ProbeJob::devices`.
std::vector<int> parseDevices(std::string_view text);

} // namespace cuatlas

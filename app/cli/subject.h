#pragma once

#include "app/cli/command_line.h"

// What a command works on.

namespace cuatlas {

/// Unpacks the example, and says on standard error where it has to be the prebuilt one.
std::string examplePath(const Request& request);

/// With the example where --example asks for it. Throws CommandError where the command line names nothing to map.
Request requestOf(const CommandLine& line);

/// Names on standard error what could not be read. Null where it was interrupted; throws where there is no map.
SnapshotPtr mapped(const Request& request);

struct NamedVariable {
    const Allocation* variable = nullptr;
    Space space = Space::Constant;
    std::size_t module = 0;
};

/// By symbol, whole name or last part of the name. A __constant__ variable wins over others of its name.
/// Throws CommandError where there is none, or there are several.
NamedVariable variableNamed(const Snapshot& snapshot, const std::string& name);

} // namespace cuatlas

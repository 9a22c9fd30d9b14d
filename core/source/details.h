#pragma once

#include "core/job/request.h"
#include "core/source/compiled_code.h"

namespace cuatlas {

// What only further compiles tell of a source. Each is cached, and none changes a size.

struct WantedDetails {
    bool types = false;
    bool lines = false;
    /// What host code copies to its variables.
    bool copies = false;

    bool any() const { return types || lines || copies; }
};

/// Of one unit's module. `linked` is that of its device link, where it has one.
WantedDetails detailsWanted(Details level, const Module& module, const Module* linked);

/// Adds them to `compiled`. The lines of a relocatable unit's reads wait for its link.
void fetchDetails(const StepContext& context, const CudaCommand& command, const CodeTarget& target,
                  WantedDetails wanted, CompiledCode& compiled);

/// How a module's constants are read, by the PTX of the units that it is made of.
void addReadsOf(Module& module, const std::vector<const CompiledCode*>& units);

} // namespace cuatlas

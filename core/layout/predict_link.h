#pragma once

#include "core/model/symbol_graph.h"

namespace cuatlas {

struct LinkOptions {
    /// The linker's release; 0 takes that of the objects.
    ToolkitVersion toolkit = 0;
    /// With -g or --ignore-host-info, nvlink drops nothing.
    bool keepEverything = false;
    /// Whether nvlink died as it repacked the bank; predicted where it has not run.
    std::optional<bool> nvlinkCrashed;
    /// Where the real link is at hand, the kernels that it kept.
    const Module* actual = nullptr;
};

/// The module that nvlink would make of relocatable objects of one architecture, in link order, with no limit
/// applied. Allocations name their object by its module's name. Throws InputError where they cannot be one link.
Module predictLink(const std::vector<const ObjectCode*>& objects, const LinkOptions& options = {});

/// Adds to a real linked module what only its objects know: whose each variable is, what the holes are, and the
/// names in shared memory. No total changes.
void completeFromPrediction(Module& actual, const Module& predicted);

} // namespace cuatlas

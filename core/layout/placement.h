#pragma once

#include "core/model/region.h"

// How ptxas and nvlink lay variables out, for the prediction and for a what-if alike.

namespace cuatlas {

/// Variables laid one after another, each at the next multiple of its alignment.
struct Placement {
    std::vector<Allocation> allocations;
    Bytes end = 0;
    Bytes alignment = 1;

    void append(Allocation allocation);
    /// Adds padding up to the next multiple.
    void roundUp(Bytes multiple);
};

/// The order in which the tools pack: by alignment descending, then by size ascending.
template <typename Variable>
bool packsBefore(const Variable& first, const Variable& second)
{
    return std::pair(second.alignment, first.size) < std::pair(first.alignment, second.size);
}

/// Whether ptxas packs the constants of relocatable and debug code. Before that it reversed them.
bool packsConstants(ToolkitVersion toolkit);

/// Whether the rule is known by which nvlink repacks a bank that its first pass overfilled.
bool repackingIsKnown(ToolkitVersion toolkit);

/// That repacking, of the variables that are in use. It goes by their linkage, and ignores their alignment.
Placement repacked(std::vector<Allocation> variables);

/// What a later copy of a weak variable leaves in a link: it loses its name and keeps its space.
Allocation spareCopyOf(const Allocation& variable);

} // namespace cuatlas

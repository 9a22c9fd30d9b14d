#pragma once

#include "core/model/module.h"

// The words that the window and every report share.

namespace cuatlas {

/// "sm_80", or "unknown architecture".
std::string archLabel(std::optional<Arch> arch);
/// "heat (sm_80)".
std::string moduleLabel(const Module& module);

/// "__constant__ variables", "static shared memory".
std::string_view roleLabel(Role role);
/// "Bank 3".
std::string bankLabel(int bank);
/// "Bank 3: __constant__ variables", "Global memory: zeroed".
std::string regionLabel(const Region& region);
/// One sentence on what fills such a region, and on the scope of its limit.
std::string_view roleExplanation(Role role);

std::string_view originLabel(Origin origin);
/// "read from compiled code", "predicted", "taken from a log".
std::string_view basisLabel(Basis basis);

struct AllocationName {
    std::string brief;
    std::string whole;
    /// Which of its kernel's parameters it is, from 1; else 0.
    std::size_t parameter = 0;
};

/// A name for each allocation of `region`, in order. `owner` gives parameters their types, and is null for a
/// module's region.
std::vector<AllocationName> allocationNames(const Region& region, const Function* owner);

} // namespace cuatlas

#pragma once

#include "core/model/symbol_graph.h"

namespace cuatlas {

struct Cubin {
    /// `symbols` is filled for relocatable code only. The module has no name yet.
    ObjectCode code;
    /// The number of the compute_XX whose PTX it was made from; 0 where it does not say.
    int virtualArch = 0;
    /// The PTX that -lineinfo leaves in a cubin.
    std::string embeddedPtx;
    /// It has the DWARF records of -G.
    bool hasDebugInfo = false;
};

/// `arch` is what the fatbin entry says, which alone knows of the "f" suffix. Throws InputError.
Cubin readCubin(std::string_view bytes, std::optional<Arch> arch = {});

} // namespace cuatlas

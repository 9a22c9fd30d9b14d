#pragma once

#include "core/ptx/ptx.h"

namespace cuatlas {

/// A PTX text, and what `parsePtx` made of it.
struct ParsedPtx {
    std::string_view text;
    const Ptx* ptx = nullptr;
};

/// Works out how each kernel indexes the constants that it reads, through the functions that it calls. `code` is that
/// of a whole program or of a link's objects, and the module's constants have their readers. Lines come from the
/// `.loc` of -lineinfo or -G. What cannot be told is unknown.
void addReads(Module& module, const std::vector<ParsedPtx>& code);

/// Gives the module's reads the lines of those in `twin`, a map of the same code that has them.
void copyLinesOfReads(Module& module, const Module& twin);

} // namespace cuatlas

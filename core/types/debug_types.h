#pragma once

#include "core/model/module.h"

#include <map>

namespace cuatlas {

/// A variable or a parameter, as debug records have it.
struct DebugVariable {
    Declaration declared;
    Shape shape;
};

struct DebugFunction {
    std::string file;
    int line = 0;
    std::vector<DebugVariable> parameters;
    /// Only arrays and structs, with those of what was inlined into it.
    std::vector<DebugVariable> locals;
};

/// What -G records. Missing or damaged records are passed over, since they cost no size.
struct DebugTypes {
    /// By symbol.
    std::map<std::string, DebugVariable> variables;
    std::map<std::string, DebugFunction> functions;
    /// The structs that those use, by name without scope.
    std::map<std::string, Declaration, std::less<>> structs;
    /// By their whole name. A large parameter that is never used has no record but that of its type.
    std::map<std::string, DebugVariable> largeStructs;
};

DebugTypes debugTypesOfCubin(std::string_view cubin);
/// It needs no ptxas, and so works for code that is past a limit. Throws InputError.
DebugTypes debugTypesOfPtx(std::string_view ptx);

} // namespace cuatlas

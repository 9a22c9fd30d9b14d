#pragma once

#include "core/model/module.h"

#include <map>

namespace cuatlas {

enum class Binding : std::uint8_t { Local, Global, Weak };

using SymbolIndex = std::uint32_t;

/// One name in a PTX file or a cubin, with the names that it uses.
struct Symbol {
    enum class Kind : std::uint8_t {
        Undefined,
        Kernel,
        Function,
        Constant,
        Initialised,
        Zeroed,
        Shared,
        DynamicShared
    };

    std::string name;
    Kind kind = Kind::Undefined;
    Binding binding = Binding::Local;
    bool managed = false;
    bool callsIndirectly = false;
    std::uint32_t alignment = 0;
    Bytes size = 0;
    /// What a function's PTX declares in local memory, which is its frame without spills.
    Bytes localBytes = 0;
    /// As Provenance::contents.
    std::size_t contents = 0;
    /// The function in whose body a variable is declared, where that is known.
    std::optional<SymbolIndex> owner;
    std::vector<SymbolIndex> calls;
    /// What its code or its initialiser names other than by a call.
    std::vector<SymbolIndex> refers;

    bool isCode() const { return kind == Kind::Kernel || kind == Kind::Function; }
};

/// In the order of first declaration.
using SymbolGraph = std::vector<Symbol>;

/// The device symbols that host code launches or copies to, by the section that lists them: ".nvHRKE" has the
/// kernels with external linkage. A name may hold '*'.
using HostReferences = std::map<std::string, std::vector<std::string>>;

/// A module with what a device link needs to know of it.
struct ObjectCode {
    Module module;
    SymbolGraph symbols;
    /// Compiled with -G.
    bool debug = false;
    Bytes constantAlignment = 1;
    Bytes initialisedAlignment = 1;
    Bytes zeroedAlignment = 1;
    /// Empty where no host object tells, and then a link drops nothing.
    std::optional<HostReferences> host;
};

Allocation allocationOf(const Symbol& symbol, Bytes offset);

} // namespace cuatlas

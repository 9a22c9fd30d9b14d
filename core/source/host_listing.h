#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace cuatlas {

// GCC's listing of host code, as calls and the branches around them. It points into the listing's text.

struct HostCall {
    /// An assembler name, or for a call through a pointer the name of a value.
    std::string_view callee;
    /// Each a number, an assembler name or the name of a value.
    std::vector<std::string> arguments;
    /// The name of the value that it gives.
    std::string_view result;
    std::string_view file;
    int line = 0;
};

struct HostBlock {
    std::vector<HostCall> calls;
    /// The value that its `if` or `switch` goes by, and what that is compared with; empty where it has neither.
    std::string condition;
    std::vector<int> next;
    bool returns = false;
};

struct HostFunction {
    /// By number. The first is its entry.
    std::map<int, HostBlock> blocks;
    /// The assembler names that it uses other than as a callee or a whole argument.
    std::vector<std::string> stored;

    /// Whether a test at run time can keep the block from running. A loop's own test does not count, and neither does
    /// giving up over something else, such as a call that has failed.
    bool isGuarded(int block) const;
    /// Whether `to` can run after `from` has.
    bool leadsTo(int from, int to) const;
};

/// By assembler name.
std::map<std::string_view, HostFunction> parseHostListing(std::string_view listing);

} // namespace cuatlas

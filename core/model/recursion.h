#pragma once

#include "core/model/symbol_graph.h"

namespace cuatlas {

/// Answers which functions have no bound on their stack.
class Recursion {
public:
    explicit Recursion(const SymbolGraph& graph);

    /// Whether a chain of direct calls from `root` comes back to a function that is on it.
    bool isReachedFrom(SymbolIndex root) const { return m_firstOnCycle[root].has_value(); }
    /// A function on such a cycle.
    std::optional<SymbolIndex> firstOnCycle(SymbolIndex root) const { return m_firstOnCycle[root]; }

private:
    std::vector<std::optional<SymbolIndex>> m_firstOnCycle;
};

} // namespace cuatlas

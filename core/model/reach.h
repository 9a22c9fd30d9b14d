#pragma once

#include "core/model/symbol_graph.h"

#include <functional>

namespace cuatlas {

/// Answers which of some symbols a kernel can come to use. Calls that lead to none of them are never followed, so
/// that many kernels on one large library do not each walk all of it.
class Reach {
public:
    Reach(const SymbolGraph& graph, const std::function<bool(SymbolIndex)>& isSought);

    /// `root`, and the sought ones among the functions that it can call and the variables that those name, in the
    /// graph's order. An indirect call is taken to reach every function whose address is taken.
    /// Throws InputError once all calls together are past `mostReachSteps`.
    std::vector<SymbolIndex> from(SymbolIndex root);

private:
    /// These have one more entry than the graph, which stands for an indirect call.
    std::vector<std::vector<SymbolIndex>> m_next;
    std::vector<bool> m_isSought;
    std::vector<std::uint32_t> m_lastWalk;

    std::uint32_t m_walk = 0;
    std::uint64_t m_steps = 0;
};

} // namespace cuatlas

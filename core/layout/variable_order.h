#pragma once

#include "core/layout/placement.h"
#include "core/model/symbol_graph.h"

namespace cuatlas {

/// How ptxas was asked to compile, as far as it changes a layout.
struct CompileMode {
    std::optional<Arch> arch;
    /// 0 assumes the latest rules.
    ToolkitVersion toolkit = 0;
    bool relocatable = false;
    bool debug = false;
};

/// As `packsBefore`, with ties in the order that NVIDIA's own merge sort leaves them.
std::vector<SymbolIndex> sortedForPacking(const SymbolGraph& graph, const std::vector<SymbolIndex>& variables);

Linkage linkageOf(Binding binding);

void appendAll(Placement& placement, const SymbolGraph& graph, const std::vector<SymbolIndex>& order);

/// The variables of one kind in a PTX file, where ptxas puts them.
Placement placeVariables(const SymbolGraph& graph, Symbol::Kind kind, const CompileMode& mode);

/// Whether the rules were checked against this toolkit.
bool rulesAreKnown(ToolkitVersion toolkit);

} // namespace cuatlas

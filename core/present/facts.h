#pragma once

#include "core/present/columns.h"
#include "core/treemap/diff_map.h"

// What a tooltip or a details pane says. All of it is plain text.

namespace cuatlas {

/// What is not known is left out.
std::vector<Fact> factsOf(const Tree& tree, NodeId id);
/// The same, without a word of the node's function.
std::vector<Fact> ownFactsOf(const Tree& tree, NodeId id);
/// A kernel's group in its module's map, or its code.
bool standsForFunction(const Tree& tree, NodeId id);
/// `facts` of a kernel or a module, and then what the probe adds to them.
std::vector<Fact> withPlaceFacts(std::vector<Fact> facts, const Snapshot& snapshot, const Place& place);
std::vector<Fact> factsOf(const DiffTree& map, NodeId id);

/// For each kind of index, the dearest first: "at a fixed index, by blur (blur.cu:12)".
std::vector<std::string> readTexts(const Provenance& variable);

/// "37.5%", and never "0.0%" or "100.0%" for what is neither.
std::string percentText(double share);

// An item's cells in a table.
std::string kindOf(const Node& node);
std::string offsetOf(const Node& node);
/// Its declaration, its object, or else the outermost group that it is in.
std::string whenceOf(const Tree& tree, NodeId id);

/// "tables.cu:12", or else the object, or else empty.
std::string sourceOf(const Allocation& allocation);

} // namespace cuatlas

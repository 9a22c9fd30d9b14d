#pragma once

#include "core/diff/diff.h"
#include "core/treemap/layout.h"

namespace cuatlas {

/// What one diff treemap shows. Memory spaces are never mixed, since their bytes are not worth the same.
enum class DiffSpace : std::uint8_t { Constant, OtherBanks, Global, Shared };

/// "__constant__ variables", "Other constant banks", "Global memory" or "Shared memory".
std::string_view diffSpaceLabel(DiffSpace space);

struct DiffMapSpec {
    DiffSpace space = DiffSpace::Constant;
    /// Only the modules of this architecture.
    std::optional<Arch> only;

    bool operator==(const DiffMapSpec&) const = default;
};

/// What a node of a diff's tree stands for. The pointers lead into the diff, which must outlive it.
struct DiffMark {
    /// For a group, its members' if they agree, and else Changed.
    Change change = Change::Same;
    /// For a group, the net growth.
    std::int64_t growth = 0;
    const ModuleDiff* module = nullptr;
    const FunctionDiff* function = nullptr;
    const RegionDiff* region = nullptr;
    /// Null for a group.
    const ItemDiff* item = nullptr;
};

/// Modules, their kernels, and what changed in them. A node's size is the bytes that it gained or lost, so `layOut`
/// gives each change the area that it deserves. Categories mean nothing here: a tile is drawn by its mark.
struct DiffTree {
    Tree tree;
    /// One for each node.
    std::vector<DiffMark> marks;
};

DiffTree diffTreeOf(const Diff& diff, const DiffMapSpec& spec);

/// The space and the architecture of the gravest change.
DiffMapSpec firstDiffMap(const Diff& diff);

/// For a fold, that of the folded children together.
DiffMark markOf(const DiffTree& map, const Tile& tile);
/// Why the treemap has no tile.
std::string noDiffText(const DiffMapSpec& spec);

} // namespace cuatlas

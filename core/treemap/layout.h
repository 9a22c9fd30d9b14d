#pragma once

#include "core/treemap/tree.h"

namespace cuatlas {

struct Rect {
    double x = 0;
    double y = 0;
    double width = 0;
    double height = 0;

    double area() const { return width * height; }
    bool contains(double px, double py) const { return px >= x && px < x + width && py >= y && py < y + height; }
};

/// What fills the picture: the children of one group, less its `skipped` largest.
struct Zoom {
    NodeId group = Tree::root;
    std::size_t skipped = 0;

    bool operator==(const Zoom&) const = default;
};

struct Tile {
    enum class Shape : std::uint8_t {
        /// An allocation, free space, or a group too small to open.
        Solid,
        /// A group: a heading, and its members' tiles inside.
        Frame,
        /// The smallest `folded` children of `node`.
        Fold,
    };

    Shape shape = Shape::Solid;
    NodeId node = Tree::root;
    Rect rect;
    Category category = Category::Unknown;
    Bytes size = 0;
    Bytes pastLimit = 0;
    std::size_t folded = 0;
    /// How many children of `node` come before the folded ones.
    std::size_t firstFolded = 0;
};

/// In the units of the bounds.
struct LayoutMetrics {
    double heading = 20;
    double inset = 3;
    double smallestArea = 220;
};

/// Cuts `bounds` into one rectangle for each weight, as near to squares as it can (Bruls, Huizing and van Wijk).
/// The weights are positive, and best given largest first.
std::vector<Rect> squarify(const std::vector<double>& weights, Rect bounds);

/// In painting order: a frame comes before what is inside it. The work depends on the tiles, not on the tree's size.
std::vector<Tile> layOut(const Tree& tree, const Zoom& zoom, const Rect& bounds, const LayoutMetrics& metrics = {});

/// The innermost tile at a point, or null.
const Tile* tileAt(const std::vector<Tile>& tiles, double x, double y);

/// The node's own tile, or the fold or closed group that stands for it. Null where it is outside the picture.
const Tile* tileOf(const Tree& tree, const std::vector<Tile>& tiles, NodeId id);

/// The node's label, or "12 more".
std::string tileLabel(const Tree& tree, const Tile& tile);
/// What is written on the tile: its label, the count of an array of structs, and "+ dynamic" for a kernel that takes
/// more shared memory at launch.
std::string tileTitle(const Tree& tree, const Tile& tile);

} // namespace cuatlas

#include "core/model/symbols.h"
#include "core/treemap/layout.h"
#include "core/treemap/map.h"
#include "support/catch.h"

#include <cmath>
#include <random>

namespace cuatlas {
namespace {

Snapshot bankOf(const std::vector<std::pair<std::string, Bytes>>& variables)
{
    std::vector<Allocation> allocations;
    Bytes end = 0;
    for (const auto& [symbol, size] : variables) {
        allocations.push_back(symbolAllocation(symbol, end, size));
        end += size;
    }
    return {.modules = {{.name = "app", .arch = Arch{80}, .regions = {constantBank(Arch{80}, 3, end, allocations)}}}};
}

std::string textOf(const Tree& tree, NodeId id = Tree::root)
{
    std::string text;
    for (const NodeId child : tree[id].children)
        text += (text.empty() ? "" : " ") + tree[child].label +
                (tree[child].isGroup() ? "[" + textOf(tree, child) + "]" : "=" + std::to_string(tree[child].size));
    return text;
}

double overlapOf(const Rect& a, const Rect& b)
{
    return std::max(0.0, std::min(a.x + a.width, b.x + b.width) - std::max(a.x, b.x)) *
           std::max(0.0, std::min(a.y + a.height, b.y + b.height) - std::max(a.y, b.y));
}

} // namespace

TEST_CASE("squarify lays out the example of its paper", "[treemap]")
{
    const std::vector<Rect> rects = squarify({6, 6, 4, 3, 2, 2, 1}, {0, 0, 6, 4});
    const std::vector<double> widths{3, 3, 12.0 / 7, 9.0 / 7, 1.2, 1.2, 0.6};
    REQUIRE(rects.size() == widths.size());
    for (std::size_t i = 0; i < rects.size(); ++i)
        CHECK(std::abs(rects[i].width - widths[i]) < 1e-9);
}

TEST_CASE("variables are nested as asked, and keep their keys", "[treemap]")
{
    Snapshot snapshot =
        bankOf({{"_ZN1a1xE", 100}, {"_ZN1a1b1yE", 300}, {"_Z1tIfE", 8}, {"_Z1tIdE", 16}, {"__cr_k", 72}});
    std::vector<Allocation>& allocations = snapshot.modules[0].regions[0].allocations;
    allocations[0].editProvenance() = {.file = "src/one.cu", .object = "one.o"};
    const auto [grouping, expected] = GENERATE(table<Grouping, std::string>({
        {Grouping::None, "y=300 x=100 __cr_k=72 t<double>=16 t<float>=8"},
        {Grouping::Automatic, "a[b[y=300] x=100] cuRAND[__cr_k=72] t<double>=16 t<float>=8"},
        {Grouping::File, "y=300 one.cu[x=100] cuRAND[__cr_k=72] t<double>=16 t<float>=8"},
        {Grouping::Object, "y=300 one.o[x=100] cuRAND[__cr_k=72] t<double>=16 t<float>=8"},
        {Grouping::Template, "y=300 x=100 cuRAND[__cr_k=72] t<…>[t<double>=16 t<float>=8]"},
        {Grouping::Origin, "your code[y=300 x=100 t<double>=16 t<float>=8] cuRAND[__cr_k=72]"},
    }));
    const Tree tree = treeOf(snapshot, {.grouping = grouping});
    CHECK(textOf(tree) == expected);

    const Tree flat = treeOf(snapshot, {.grouping = Grouping::None});
    for (const NodeId id : flat[Tree::root].children)
        CHECK(tree[tree.find(flat[id].key).value()].allocation == flat[id].allocation);
}

TEST_CASE("free space and overflow are exact at the limit", "[treemap]")
{
    const auto treeWith = [](Bytes last) { return treeOf(bankOf({{"a", 65000}, {"b", last}}), {}); };
    CHECK(textOf(treeWith(535)) == "a=65000 b=535 free=1");
    CHECK(textOf(treeWith(536)) == "a=65000 b=536");
    CHECK(treeWith(536)[Tree::root].pastLimit == 0);
    CHECK(treeWith(537)[Tree::root].pastLimit == 1);
}

TEST_CASE("an empty map tells none from not known", "[treemap]")
{
    Snapshot snapshot = bankOf({});
    CHECK(textOf(treeOf(snapshot, {})) == "free=65536");
    CHECK(whyEmpty(snapshot, mapOf({}, Role::Zeroed)) == "This module has no global memory.");
    snapshot.modules[0].basis = Basis::Log;
    snapshot.modules[0].partial = true;
    CHECK_THAT(whyEmpty(snapshot, mapOf({}, Role::Zeroed)), mentions("gives no size"));
}

TEST_CASE("tiles cover the picture in proportion, and every byte is in one", "[treemap]")
{
    std::mt19937 random(GENERATE(range(0U, 20U)));
    std::vector<std::pair<std::string, Bytes>> variables(1 + random() % 150);
    for (auto& [symbol, size] : variables) {
        symbol = "_ZN1" + std::string(1, char('a' + random() % 5)) + "1vE";
        size = 1 + random() % (1U << (random() % 13));
    }
    const Snapshot snapshot = bankOf(variables);
    const Tree tree = treeOf(snapshot, {.showFree = true});
    const Rect bounds{10, 20, 700, 300};
    const std::vector<Tile> tiles = layOut(tree, {}, bounds, {.heading = 0, .inset = 0});

    const Bytes used = snapshot.modules[0].regions[0].used;
    const Bytes total = std::max(used, constantBankLimit);
    Bytes size = 0;
    Bytes pastLimit = 0;
    for (const Tile& tile : tiles) {
        CHECK(std::abs(overlapOf(tile.rect, bounds) / bounds.area() - double(tile.size) / double(total)) < 1e-9);
        if (tile.shape == Tile::Shape::Frame)
            continue;
        size += tile.size;
        pastLimit += tile.pastLimit;
        CHECK(std::ranges::none_of(tiles, [&](const Tile& other) {
            return &other != &tile && other.shape != Tile::Shape::Frame && overlapOf(tile.rect, other.rect) > 1e-6;
        }));
    }
    CHECK(size == total);
    CHECK(pastLimit == total - constantBankLimit);
    for (NodeId id = 1; id < tree.nodes.size(); ++id)
        CHECK(tileOf(tree, tiles, id) != nullptr);
}

TEST_CASE("tiny tiles fold, and the fold can be zoomed into", "[treemap]")
{
    const Snapshot snapshot = bankOf({{"big", 60000}, {"a", 4}, {"b", 4}, {"c", 2}});
    const Tree tree = treeOf(snapshot, {});
    const std::vector<Tile> tiles = layOut(tree, {}, {0, 0, 600, 400});
    REQUIRE(tiles.size() == 3);
    CHECK(tileLabel(tree, tiles[1]) == "3 more");
    CHECK(tiles[1].size == 10);

    const std::vector<Tile> zoomed = layOut(tree, {tiles[1].node, tiles[1].firstFolded}, {0, 0, 600, 400});
    REQUIRE(zoomed.size() == 3);
    CHECK(tileLabel(tree, zoomed[2]) == "c");
}

} // namespace cuatlas

#include "core/treemap/diff_map.h"

#include "core/base/text.h"
#include "core/model/labels.h"
#include "core/model/symbols.h"

#include <fmt/core.h>

#include <algorithm>

namespace cuatlas {
namespace {

DiffSpace spaceOf(Role role)
{
    if (role == Role::User)
        return DiffSpace::Constant;
    if (role == Role::Unsplit)
        return DiffSpace::Global;
    return role == Role::StaticShared ? DiffSpace::Shared : DiffSpace::OtherBanks;
}

NodeId add(DiffTree& map, NodeId parent, const std::string& name, const std::string& wholeName, const DiffMark& mark)
{
    const auto id = NodeId(map.tree.nodes.size());
    map.tree.nodes[parent].children.push_back(id);
    map.tree.nodes.push_back({.key = map.tree[parent].key + "\n" + wholeName,
                              .label = name,
                              .name = name,
                              .wholeName = wholeName,
                              .size = Bytes(std::abs(mark.growth)),
                              .parent = parent});
    map.marks.push_back(mark);
    return id;
}

void addModule(DiffTree& map, const ModuleDiff& module, DiffSpace space)
{
    std::optional<NodeId> moduleNode;
    const auto addRegions = [&](const std::vector<RegionDiff>& regions, const FunctionDiff* function) {
        std::optional<NodeId> ownerNode;
        for (const RegionDiff& region : regions) {
            if (spaceOf(region.role) != space)
                continue;
            if (const std::string label = fmt::format("{} ({})", module.name, archLabel(module.arch)); !moduleNode)
                moduleNode = add(map, Tree::root, label, label, {.module = &module});
            DiffMark mark{.module = &module, .function = function};
            if (!ownerNode)
                ownerNode = function == nullptr
                                ? *moduleNode
                                : add(map, *moduleNode, function->name, demangled(function->either().symbol), mark);
            mark.region = &region;
            const NodeId parent =
                space == DiffSpace::OtherBanks ? add(map, *ownerNode, region.label, region.label, mark) : *ownerNode;
            for (const ItemDiff& item : region.items) {
                mark.change = item.change;
                mark.growth = *item.size.growth();
                mark.item = &item;
                const NodeId id = add(map, parent, item.name, item.wholeName, mark);
                // A namespace would fill the tile.
                if (item.allocation != nullptr && item.allocation->kind == AllocationKind::Variable &&
                    contains(item.name, "::") && !item.allocation->symbol.empty())
                    map.tree.nodes[id].label = nameParts(item.allocation->symbol).back();
            }
        }
    };
    addRegions(module.regions, nullptr);
    for (const FunctionDiff& function : module.functions)
        addRegions(function.regions, &function);
}

} // namespace

std::string_view diffSpaceLabel(DiffSpace space)
{
    switch (space) {
    case DiffSpace::Constant:
        return "__constant__ variables";
    case DiffSpace::OtherBanks:
        return "Other constant banks";
    case DiffSpace::Global:
        return "Global memory";
    case DiffSpace::Shared:
        break;
    }
    return "Shared memory";
}

DiffTree diffTreeOf(const Diff& diff, const DiffMapSpec& spec)
{
    DiffTree map{.marks = {{}}};
    std::vector<Node>& nodes = map.tree.nodes;
    nodes[Tree::root].label = nodes[Tree::root].name = nodes[Tree::root].wholeName = diffSpaceLabel(spec.space);
    for (const ModuleDiff& module : diff.modules)
        if (!module.partOfLink && (!spec.only || module.arch == spec.only))
            addModule(map, module, spec.space);

    for (auto id = NodeId(nodes.size()); id-- > 0;) {
        std::ranges::stable_sort(nodes[id].children, std::greater(), [&](NodeId child) { return nodes[child].size; });
        if (id == Tree::root)
            break;
        const DiffMark& mark = map.marks[id];
        DiffMark& above = map.marks[nodes[id].parent];
        nodes[nodes[id].parent].size += nodes[id].size;
        above.growth += mark.growth;
        above.change = above.change == Change::Same || above.change == mark.change ? mark.change : Change::Changed;
    }
    return map;
}

DiffMapSpec firstDiffMap(const Diff& diff)
{
    if (!diff.headroom.empty()) {
        const Gauge& gauge = diff.headroom.front().after;
        return {spaceOf(gauge.role), diff.after->modules[gauge.place.module].arch};
    }
    for (const DiffSpace space : {DiffSpace::Constant, DiffSpace::Shared, DiffSpace::Global, DiffSpace::OtherBanks}) {
        const auto has = [space](const auto& holder) {
            return std::ranges::any_of(holder.regions, [&](const RegionDiff& it) { return spaceOf(it.role) == space; });
        };
        for (const ModuleDiff& module : diff.modules)
            if (!module.partOfLink && (has(module) || std::ranges::any_of(module.functions, has)))
                return {space, module.arch};
    }
    return {};
}

DiffMark markOf(const DiffTree& map, const Tile& tile)
{
    if (tile.shape != Tile::Shape::Fold)
        return map.marks[tile.node];
    const std::vector<NodeId>& children = map.tree[tile.node].children;
    DiffMark sum{.change = map.marks[children[tile.firstFolded]].change};
    for (std::size_t index = tile.firstFolded; index < children.size(); ++index) {
        const DiffMark& mark = map.marks[children[index]];
        sum.growth += mark.growth;
        sum.change = sum.change == mark.change ? mark.change : Change::Changed;
    }
    return sum;
}

std::string noDiffText(const DiffMapSpec& spec)
{
    return fmt::format("{}: no difference{}", diffSpaceLabel(spec.space), spec.only ? " for " + spec.only->name() : "");
}

} // namespace cuatlas

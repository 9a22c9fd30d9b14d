#include "core/treemap/memory_map.h"

#include "core/analysis/memory_uses.h"

#include <map>

namespace cuatlas {
namespace {

using UseKind = MemoryUse::Kind;

Category categoryOf(UseKind kind)
{
    switch (kind) {
    case UseKind::Managed:
        return Category::ManagedMemory;
    case UseKind::BlockSpare:
    case UseKind::PoolSpare:
        return Category::Padding;
    case UseKind::Context:
    case UseKind::Stack:
    case UseKind::Loading:
        return Category::Reserved;
    case UseKind::Code:
        return Category::KernelCode;
    case UseKind::Globals:
        return Category::GlobalVariable;
    case UseKind::Unknown:
        return Category::Unknown;
    default:
        return Category::Allocated;
    }
}

Node named(std::string key, const std::string& name)
{
    return {.key = std::move(key), .label = name, .name = name, .wholeName = name};
}

} // namespace

Tree treeOf(const MemoryMoment& moment, const std::string& title)
{
    Tree tree;
    tree.nodes[Tree::root] = named({}, title);
    std::map<UseKind, NodeId> groups;
    for (const MemoryUse& use : moment.uses) {
        if (use.size == 0)
            continue;
        const UseKind kind = use.kind == UseKind::BlockSpare  ? UseKind::Allocation
                             : use.kind == UseKind::PoolSpare ? UseKind::Pool
                                                              : use.kind;
        const std::string group(useKindLabel(kind));
        if (kind <= UseKind::Array && !groups.contains(kind))
            groups[kind] = tree.add(Tree::root, named(group, group));
        Node node = named(group + "\t" + useLabel(use), useLabel(use));
        if (const std::size_t scope = node.name.rfind("::"); scope != std::string::npos)
            node.label = node.name.substr(scope + 2);
        node.category = categoryOf(use.kind);
        node.size = use.size;
        node.use = &use;
        tree.categories.insert(node.category);
        tree.add(kind <= UseKind::Array ? groups[kind] : Tree::root, std::move(node));
    }
    tree.sumAndSort();
    return tree;
}

} // namespace cuatlas

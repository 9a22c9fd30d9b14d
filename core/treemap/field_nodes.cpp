#include "core/treemap/field_nodes.h"

#include <algorithm>

namespace cuatlas {
namespace {

/// A map with more nodes than this opens no further variable.
constexpr std::size_t mostNodes = 200'000;

/// The copies of a field that a variable's arrays hold.
struct Copies {
    Bytes all = 1;
    Bytes pastLimit = 0;
    /// Where the limit falls in the one copy that it cuts.
    std::optional<Bytes> cutAt;

    Copies ofElements(Bytes count, Bytes elementSize) const
    {
        const Bytes begun = cutAt ? *cutAt / elementSize + 1 : count;
        return {all * count, pastLimit * count + count - begun,
                cutAt ? std::optional(*cutAt % elementSize) : std::nullopt};
    }

    Copies ofField(const Field& field) const
    {
        if (cutAt && *cutAt > field.offset && *cutAt < field.offset + field.size)
            return {all, pastLimit, *cutAt - field.offset};
        return {all, pastLimit + Bytes(cutAt && *cutAt <= field.offset)};
    }
};

void addFieldsOf(Tree& tree, NodeId parent, const Shape& shape, Bytes size, Copies copies, Category category)
{
    if (!shape.record || tree.nodes.size() > mostNodes)
        return;
    if (shape.count > 0)
        copies = copies.ofElements(shape.count, shape.elementSize(size));
    const std::vector<Field>& fields = shape.record->fields;
    const bool isUnion = shape.record->kind == Record::Kind::Union;
    const Field* largest =
        &*std::ranges::max_element(fields, {}, [](const Field& field) { return field.isPadding ? 0 : field.size; });
    for (const Field& field : fields) {
        if (isUnion && &field != largest && !field.isPadding)
            continue;
        const Node& above = tree[parent];
        const Copies own = copies.ofField(field);
        const std::string label = fieldLabel(field);
        const std::string step = (shape.count > 0 ? "[]." : ".") + label;
        const bool isNamed = !field.name.empty();
        const NodeId id =
            tree.add(parent, {.key = above.key + step + (isNamed ? "" : std::to_string(field.offset)),
                              .label = label,
                              .name = above.name + step,
                              .wholeName = above.wholeName + step,
                              .category = field.isPadding ? Category::Padding : category,
                              .size = own.all * field.size,
                              .pastLimit = own.pastLimit * field.size + (own.cutAt ? field.size - *own.cutAt : 0),
                              .region = above.region,
                              .holder = above.variable(),
                              .field = &field,
                              .owner = above.owner});
        tree.categories.insert(tree[id].category);
        addFieldsOf(tree, id, field.shape, field.size, own, category);
    }
}

} // namespace

void addFieldNodes(Tree& tree, NodeId variable)
{
    const Node& node = tree[variable];
    const Provenance& provenance = node.allocation->provenance();
    if (!provenance.shape.record)
        return;
    const Copies copies{.cutAt = node.pastLimit > 0 ? std::optional(node.size - node.pastLimit) : std::nullopt};
    // A parameter's fields are named after it, without its type.
    std::string name = provenance.declaredName.empty() ? node.name : provenance.declaredName;
    std::string whole = provenance.declaredName.empty() ? node.wholeName : provenance.declaredName;
    const auto swapNames = [&] {
        name.swap(tree.nodes[variable].name);
        whole.swap(tree.nodes[variable].wholeName);
    };
    swapNames();
    addFieldsOf(tree, variable, provenance.shape, node.size, copies, node.category);
    swapNames();
}

} // namespace cuatlas

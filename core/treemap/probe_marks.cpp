#include "core/treemap/probe_marks.h"

#include "core/analysis/probe_effects.h"

namespace cuatlas {

Tree withProbeMarks(Tree tree, const Snapshot& snapshot, const MapSpec& spec)
{
    if (!snapshot.probe)
        return tree;
    for (Node& node : tree.nodes)
        node.confirmed = node.allocation != nullptr && node.owner == nullptr &&
                         isConfirmed(snapshot, spec.place.module, node.allocation->symbol);
    tree.constantCache = constantCacheSize(snapshot, spec.place.module);
    return tree;
}

} // namespace cuatlas

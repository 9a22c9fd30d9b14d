#include "core/recorder/launches.h"

#include "core/recorder/journal.h"

#include <utility>

namespace cuatlas::recorder {
namespace {

constexpr int registersAttribute = 4;
constexpr int allowedDynamicAttribute = 8;
constexpr int requiredClusterAttributes = 11;
constexpr int kernelNodeType = 0;
constexpr int graphNodeType = 4;

int attributeOf(Handle function, int attribute, int otherwise)
{
    int value = 0;
    return driver().functionAttribute(&value, attribute, function) ? value : otherwise;
}

double blocksIn(const Sides& grid)
{
    return double(grid[0]) * grid[1] * grid[2];
}

void countLaunch(Shape& shape, const Sides& grid)
{
    if (shape.count++ == 0 || blocksIn(grid) > blocksIn(shape.largestGrid))
        shape.largestGrid = grid;
}

} // namespace

std::size_t Launches::KeyHash::operator()(const ShapeKey& key) const
{
    static_assert(std::has_unique_object_representations_v<ShapeKey>);
    return std::hash<std::string_view>()({reinterpret_cast<const char*>(&key), sizeof key});
}

const Launches::KnownFunction& Launches::functionOf(Handle context, std::uint32_t device, const Asked& asked)
{
    const auto [entry, isNew] = m_functions.try_emplace({context, asked.function});
    KnownFunction& known = entry->second;
    if (!isNew)
        return known;
    known.function = asked.function;
    Handle module = 0;
    if (Handle own = 0;
        !driver().functionModule(&module, asked.function) && driver().kernelFunction(&own, asked.function))
        driver().functionModule(&module, known.function = own);
    const char* name = asked.symbol;
    if (const char* drivers = nullptr; driver().functionName(&drivers, known.function))
        name = drivers;
    for (std::size_t side = 0; side < 3; ++side)
        known.requiredCluster[side] = attributeOf(known.function, requiredClusterAttributes + int(side), 0);

    Kernel kernel{.name = stored(name != nullptr ? name : ""),
                  .device = device,
                  .registers = attributeOf(known.function, registersAttribute, 0),
                  .firstSeen = now()};
    kernel.cubin = m_modules.cubinOf(module);
    kernel.loadsBefore = kernel.cubin == 0 ? m_modules.loadCount() : 0;
    const std::tuple key(kernel.name, device, kernel.cubin, kernel.loadsBefore, kernel.registers);
    if (const auto same = m_kernels.find(key); same != m_kernels.end())
        known.kernel = same->second;
    else if (hasRoom(journal().kernels))
        known.kernel = m_kernels[key] = journal().kernels.add(kernel);
    return known;
}

std::uint32_t Launches::shapeOf(Handle context, std::uint32_t device, const Asked& asked, int result)
{
    const KnownFunction& known = functionOf(context, device, asked);
    const ShapeKey key{known.kernel, asked.block, asked.cluster[0] != 0 ? asked.cluster : known.requiredCluster,
                       asked.dynamicShared, result};
    if (const auto same = m_shapes.find(key); same != m_shapes.end())
        return same->second;
    if (known.kernel == noIndex || !hasRoom(journal().shapes))
        return noIndex;
    Shape shape{.key = key, .allowedDynamic = attributeOf(known.function, allowedDynamicAttribute, -1)};
    if (const char* name = nullptr; result != success)
        shape.error = stored(driver().errorName(result, &name) ? name : "CUDA error " + std::to_string(result));
    return m_shapes[key] = journal().shapes.add(shape);
}

bool Launches::launched(Handle context, std::uint32_t device, const Asked& asked, int result)
{
    const std::uint32_t index = shapeOf(context, device, asked, result);
    if (index == noIndex)
        return false;
    countLaunch(journal().shapes.items[index], asked.grid);
    return journal().shapes.items[index].count == 1;
}

Launches::Node Launches::nodeOf(Handle context, std::uint32_t device, Handle node, const KernelNode& parameters)
{
    Asked asked{.function = parameters.function != 0 ? parameters.function : parameters.kernel,
                .block = parameters.block,
                .dynamicShared = parameters.dynamicShared};
    if (LaunchAttribute cluster{}; driver().kernelNodeAttribute(node, clusterAttribute, cluster.value.data()))
        std::copy_n(cluster.value.begin(), 3, asked.cluster.begin());
    return {node, shapeOf(context, device, asked, success), parameters.grid};
}

void Launches::addNodes(Handle context, std::uint32_t device, Handle graph, std::vector<Node>& nodes)
{
    std::size_t count = 0;
    if (!driver().graphNodes(graph, nullptr, &count) || count == 0)
        return;
    std::vector<Handle> handles(count);
    driver().graphNodes(graph, handles.data(), &count);
    for (const Handle node : handles) {
        int type = -1;
        Handle child = 0;
        KernelNode parameters{};
        driver().nodeType(node, &type);
        if (type == graphNodeType && driver().childGraph(node, &child))
            addNodes(context, device, child, nodes);
        else if (type == kernelNodeType && driver().kernelNode(node, &parameters))
            nodes.push_back(nodeOf(context, device, node, parameters));
    }
}

void Launches::graphMade(Handle context, std::uint32_t device, Handle runnable, Handle graph)
{
    addNodes(context, device, graph, (m_graphs[runnable] = {}).nodes);
}

void Launches::nodeChanged(Handle context, std::uint32_t device, Handle runnable, Handle node,
                           const KernelNode& parameters)
{
    std::vector<Node>& nodes = m_graphs[runnable].nodes;
    if (const auto found = std::ranges::find(nodes, node, &Node::handle); found != nodes.end()) {
        const bool isOn = found->isOn;
        *found = nodeOf(context, device, node, parameters);
        found->isOn = isOn;
    }
}

void Launches::nodeSwitched(Handle runnable, Handle node, bool isOn)
{
    std::vector<Node>& nodes = m_graphs[runnable].nodes;
    if (const auto found = std::ranges::find(nodes, node, &Node::handle); found != nodes.end())
        found->isOn = isOn;
}

bool Launches::graphLaunched(Handle runnable)
{
    Graph& graph = m_graphs[runnable];
    for (const Node& node : graph.nodes)
        if (node.isOn && node.shape != noIndex) {
            countLaunch(journal().shapes.items[node.shape], node.grid);
            ++journal().shapes.items[node.shape].inGraphs;
        }
    return !std::exchange(graph.wasLaunched, true);
}

} // namespace cuatlas::recorder

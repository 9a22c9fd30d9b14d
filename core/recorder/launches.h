#pragma once

#include "core/recorder/modules.h"

#include <unordered_map>

namespace cuatlas::recorder {

/// One launch, as a call or a graph's node asks for it.
struct Asked {
    Handle function = 0;
    Sides grid{};
    Sides block{};
    Sides cluster{};
    std::uint32_t dynamicShared = 0;
    /// May be null.
    const char* symbol = nullptr;
};

/// Counts launches by kernel and shape, so that a launch like an earlier one takes no memory.
class Launches {
public:
    explicit Launches(Modules& modules) : m_modules(modules) {}

    /// Returns whether it is the first of its shape, which can have taken device memory.
    bool launched(Handle context, std::uint32_t device, const Asked& asked, int result);

    /// `runnable` now does what `graph` says.
    void graphMade(Handle context, std::uint32_t device, Handle runnable, Handle graph);
    void nodeChanged(Handle context, std::uint32_t device, Handle runnable, Handle node, const KernelNode& parameters);
    void nodeSwitched(Handle runnable, Handle node, bool isOn);
    /// Returns whether it is its first launch.
    bool graphLaunched(Handle runnable);
    void graphEnded(Handle runnable) { m_graphs.erase(runnable); }

    void forgetHandles() { m_functions.clear(); }

private:
    struct KnownFunction {
        std::uint32_t kernel = noIndex;
        /// The program may have given the handle of a kernel, which belongs to no context.
        Handle function = 0;
        Sides requiredCluster{};
    };
    struct Node {
        Handle handle = 0;
        std::uint32_t shape = noIndex;
        Sides grid{};
        bool isOn = true;
    };
    struct Graph {
        std::vector<Node> nodes;
        bool wasLaunched = false;
    };
    struct KeyHash {
        std::size_t operator()(const ShapeKey& key) const;
    };

    const KnownFunction& functionOf(Handle context, std::uint32_t device, const Asked& asked);
    /// `noIndex` where the journal is full.
    std::uint32_t shapeOf(Handle context, std::uint32_t device, const Asked& asked, int result);
    Node nodeOf(Handle context, std::uint32_t device, Handle node, const KernelNode& parameters);
    void addNodes(Handle context, std::uint32_t device, Handle graph, std::vector<Node>& nodes);

    Modules& m_modules;
    std::map<std::pair<Handle, Handle>, KnownFunction> m_functions;
    std::map<std::tuple<Text, std::uint32_t, std::uint64_t, std::uint32_t, int>, std::uint32_t> m_kernels;
    std::unordered_map<ShapeKey, std::uint32_t, KeyHash> m_shapes;
    std::unordered_map<Handle, Graph> m_graphs;
};

} // namespace cuatlas::recorder

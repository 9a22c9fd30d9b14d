#pragma once

#include "core/layout/variable_order.h"

namespace cuatlas {

/// An `extern __shared__` array has at least this.
constexpr Bytes leastDynamicAlignment = 16;

/// ptxas lays out each kernel alone only in optimised whole-program code.
bool kernelsStandAlone(const CompileMode& mode);
/// Such a kernel's region. Its variables keep their order, and a dynamic array anywhere in the module rounds the end
/// up.
Region sharedMemoryAlone(std::vector<Allocation> variables, Bytes dynamicAlignment, const CompileMode& mode);

/// Lays out the static shared memory of each kernel in one module.
class SharedLayout {
public:
    /// `graph` is a PTX file's, or that of all the objects in a link. `kernels` are those that the module keeps.
    SharedLayout(const SymbolGraph& graph, const std::vector<SymbolIndex>& kernels, const CompileMode& mode);

    /// With the reserved bytes, as a finished cubin counts it.
    Region regionOf(SymbolIndex kernel) const;
    bool usesDynamic(SymbolIndex kernel) const;
    Bytes dynamicAlignment() const { return m_dynamicAlignment; }

private:
    std::vector<Allocation> variablesOf(SymbolIndex kernel) const;
    Placement placeAfterCommon(SymbolIndex kernel) const;
    void placeCommonVariables(const std::vector<SymbolIndex>& kernels);
    void placeDynamicArrays(const std::vector<SymbolIndex>& kernels);

    const SymbolGraph& m_graph;
    CompileMode m_mode;
    /// For each kernel, itself, the shared variables that it reaches, and the functions that bear on their layout.
    std::map<SymbolIndex, std::vector<SymbolIndex>> m_reached;
    std::multimap<SymbolIndex, SymbolIndex> m_declaredIn;
    /// The offsets of variables that several kernels reach.
    std::map<SymbolIndex, Bytes> m_commonOffsets;
    /// How the tools order those of equal size is not known.
    bool m_commonOrderKnown = true;
    std::map<SymbolIndex, Bytes> m_dynamicStart;
    /// 0 where the module has no dynamic array.
    Bytes m_dynamicAlignment = 0;
};

/// Gives `predicted`'s variables to a region that was read without names. Nothing changes, and the result is false,
/// unless the two totals agree.
bool nameSharedMemory(Region& actual, const Region& predicted);

/// For where the variables are certain and their layout is not: lists them, and leaves the rest unknown.
void listSharedVariables(Region& actual, const Region& predicted);

} // namespace cuatlas

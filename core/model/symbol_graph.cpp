#include "core/model/symbol_graph.h"

#include "core/model/symbols.h"

namespace cuatlas {

Allocation allocationOf(const Symbol& symbol, Bytes offset)
{
    Allocation allocation = symbolAllocation(symbol.name, offset, symbol.size);
    allocation.alignment = symbol.alignment;
    allocation.managed = symbol.managed;
    return allocation;
}

} // namespace cuatlas

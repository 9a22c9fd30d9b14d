#pragma once

#include "core/recorder/protocol.h"

#include <unordered_map>

namespace cuatlas::recorder {

/// Numbers the chains of host calls that allocate.
class Sites {
public:
    /// The index in the journal of the chain that this thread is in.
    std::uint32_t here(MemoryKind kind);

private:
    std::unordered_map<std::size_t, std::uint32_t> m_known;
};

} // namespace cuatlas::recorder

#pragma once

#include "core/recorder/protocol.h"

#include <optional>

namespace cuatlas::recorder {

/// The driver's count of this process's memory on one device, as nvidia-smi shows it. Asking for that is slow, so it is
/// worked out from the device's count, which is quick, less what the last answer left to others.
class ProcessCount {
public:
    explicit ProcessCount(int device);

    /// `used` is the device's count. Managed memory is in that, and not in any process's. Empty where the driver does
    /// not tell the processes apart.
    std::optional<std::uint64_t> of(std::uint64_t used, std::uint64_t managed);

private:
    void ask(std::uint64_t used, bool hasManaged);

    void* m_device = nullptr;
    bool m_isKnown = false;
    /// What other CUDA processes hold, and what is in no such process's count.
    std::uint64_t m_others = 0;
    std::int64_t m_unlisted = 0;
    std::uint64_t m_ownThen = 0;
    std::uint64_t m_usedThen = 0;
    Microseconds m_askedAt = 0;
};

} // namespace cuatlas::recorder

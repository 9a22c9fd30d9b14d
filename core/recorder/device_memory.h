#pragma once

#include "core/recorder/cuda_api.h"
#include "core/recorder/process_count.h"

#include <map>
#include <set>
#include <unordered_map>

namespace cuatlas::recorder {

struct Block {
    Handle address = 0;
    std::uint64_t bytes = 0;
    std::uint32_t site = 0;
};

/// What this process holds on one device, and the journal's peak and timeline of that.
class DeviceMemory {
public:
    explicit DeviceMemory(std::uint32_t ordinal);

    /// Call it before the context is used, since what the count has grown by is taken for the context's own.
    void addContext(Handle context);
    void removeContext(Handle context);
    void addPool(Handle pool) { m_pools.insert(pool); }
    void removePool(Handle pool) { m_pools.erase(pool); }

    void add(const Block& block);
    void remove(const Block& block);
    void noteFailure(std::uint64_t bytes, std::uint32_t site);

    /// Asks the driver for its count, and returns that.
    std::uint64_t measure();
    /// For calls that can come thousands of times a second.
    void measureNowAndThen();
    bool hasManaged() const { return m_bytes[std::size_t(MemoryKind::Managed)] > 0; }

private:
    struct Context {
        std::uint64_t own = 0;
        std::uint64_t stack = 0;
    };

    void change(const Block& block, int sign);
    bool readCount();
    std::uint64_t blockSpare() const;
    void noteLoading();
    void describe(Moment& moment) const;
    void addToTimeline();

    Device& m_entry;
    ProcessCount m_count;
    std::uint64_t m_residentThreads = 0;
    std::map<Handle, Context> m_contexts;
    std::set<Handle> m_pools;
    std::map<std::uint32_t, Held> m_held;
    std::array<std::uint64_t, memoryKinds> m_bytes{};
    /// How many plain allocations end in each of the driver's blocks, and how many blocks they take in all.
    std::unordered_map<std::uint64_t, int> m_sharers;
    std::int64_t m_blocks = 0;

    std::uint64_t m_total = 0;
    std::uint64_t m_poolReserve = 0;
    /// At the last measurement: what had no explanation, and how many modules had been loaded.
    std::uint64_t m_unexplained = 0;
    std::uint32_t m_loads = 0;
    std::uint64_t m_loading = 0;
    std::uint64_t m_askedAtPeak = 0;
    std::uint64_t m_mostInPools = 0;
    Microseconds m_measuredAt = 0;
};

} // namespace cuatlas::recorder

#include "core/recorder/device_memory.h"

#include "core/recorder/journal.h"

#include <numeric>
#include <utility>

namespace cuatlas::recorder {
namespace {

/// Plain allocations are cut from blocks of this size.
constexpr std::uint64_t driverBlock = 2 << 20;

std::uint64_t without(std::uint64_t whole, std::uint64_t part)
{
    return whole - std::min(whole, part);
}

} // namespace

DeviceMemory::DeviceMemory(std::uint32_t ordinal) : m_entry(journal().devices[ordinal]), m_count(int(ordinal))
{
    constexpr int multiprocessors = 16;
    constexpr int threadsOfEach = 39;
    constexpr int major = 75;
    constexpr int minor = 76;
    const auto attribute = [&](int which) {
        int value = 0;
        driver().deviceAttribute(&value, which, int(ordinal));
        return value;
    };
    std::array<char, 256> name{};
    driver().deviceName(name.data(), int(name.size()) - 1, int(ordinal));
    m_entry.name = stored(name.data());
    m_entry.intervalLength = 1000;
    m_entry.arch = 10 * attribute(major) + attribute(minor);
    m_residentThreads = std::uint64_t(attribute(multiprocessors)) * attribute(threadsOfEach);
}

void DeviceMemory::addContext(Handle context)
{
    const std::uint64_t before = m_contexts.empty() ? 0 : m_total;
    Context& added = m_contexts[context];
    readCount();
    added.own = without(m_total, before + added.stack);
    measure();
}

void DeviceMemory::removeContext(Handle context)
{
    m_contexts.erase(context);
    if (m_contexts.empty()) {
        m_total = m_loading = m_unexplained = 0;
        addToTimeline();
    }
}

void DeviceMemory::change(const Block& block, int sign)
{
    const MemoryKind kind = journal().sites.items[block.site].kind;
    Held& held = m_held.try_emplace(block.site, Held{block.site}).first->second;
    held.count += sign;
    held.bytes += sign * block.bytes;
    m_bytes[std::size_t(kind)] += sign * block.bytes;
    if (held.count == 0)
        m_held.erase(block.site);
    if (kind != MemoryKind::Plain || block.bytes == 0)
        return;
    const std::uint64_t first = block.address / driverBlock;
    const std::uint64_t last = (block.address + block.bytes - 1) / driverBlock;
    m_blocks += sign * std::int64_t(without(last, first + 1));
    for (const std::uint64_t end : std::set{first, last}) {
        const int sharers = m_sharers[end] += sign;
        m_blocks += sharers == (sign > 0 ? 1 : 0) ? sign : 0;
        if (sharers == 0)
            m_sharers.erase(end);
    }
}

void DeviceMemory::add(const Block& block)
{
    change(block, 1);
    const std::uint64_t inPools = m_bytes[std::size_t(MemoryKind::Pool)];
    if (journal().sites.items[block.site].kind == MemoryKind::Pool && inPools <= std::min(m_mostInPools, m_poolReserve))
        return measureNowAndThen();
    m_mostInPools = std::max(m_mostInPools, inPools);
    measure();
}

void DeviceMemory::remove(const Block& block)
{
    change(block, -1);
}

void DeviceMemory::noteFailure(std::uint64_t bytes, std::uint32_t site)
{
    measure();
    describe(m_entry.atFailure);
    m_entry.failedBytes = bytes;
    m_entry.failedSite = site;
    ++m_entry.failures;
}

bool DeviceMemory::readCount()
{
    constexpr int stackLimit = 0;
    constexpr int reservedNow = 5;
    std::size_t free = 0;
    std::size_t capacity = 0;
    for (auto& [handle, context] : m_contexts) {
        if (!driver().pushContext(handle))
            continue;
        if (std::size_t stack = 0; driver().contextLimit(&stack, stackLimit))
            context.stack = stack * m_residentThreads;
        if (capacity == 0)
            driver().memoryInfo(&free, &capacity);
        Handle popped = 0;
        driver().popContext(&popped);
    }
    m_measuredAt = journal().lastSeen = now();
    if (capacity == 0)
        return false;
    m_poolReserve = 0;
    for (const Handle pool : m_pools)
        if (std::uint64_t reserved = 0; driver().poolAttribute(pool, reservedNow, &reserved))
            m_poolReserve += reserved;
    const std::optional<std::uint64_t> own = m_count.of(capacity - free, m_bytes[std::size_t(MemoryKind::Managed)]);
    m_total = own.value_or(capacity - free);
    m_entry.countsOthers |= own ? 0 : 1;
    m_entry.capacity = capacity;
    return true;
}

std::uint64_t DeviceMemory::measure()
{
    if (!readCount())
        return m_total;
    addToTimeline();
    noteLoading();
    // Of the moments with the same count, the one that has most in use says most.
    const std::uint64_t asked = std::accumulate(m_bytes.begin(), m_bytes.end(), std::uint64_t());
    if (std::pair(m_total, asked) > std::pair(m_entry.peaks[m_entry.peakIndex].total, m_askedAtPeak)) {
        m_askedAtPeak = asked;
        describe(m_entry.peaks[1 - m_entry.peakIndex]);
        std::atomic_signal_fence(std::memory_order_release);
        m_entry.peakIndex = 1 - m_entry.peakIndex;
    }
    return m_total;
}

void DeviceMemory::measureNowAndThen()
{
    // Managed memory comes to the device while kernels run, and no call tells of that.
    if (now() - m_measuredAt > (hasManaged() ? 1000 : 50'000))
        measure();
}

std::uint64_t DeviceMemory::blockSpare() const
{
    return without(std::uint64_t(m_blocks) * driverBlock, m_bytes[std::size_t(MemoryKind::Plain)]);
}

void DeviceMemory::noteLoading()
{
    std::uint64_t explained = std::accumulate(m_bytes.begin(), m_bytes.end(), blockSpare()) +
                              without(m_poolReserve, m_bytes[std::size_t(MemoryKind::Pool)]);
    for (const auto& [handle, context] : m_contexts)
        explained += context.own + context.stack;
    const std::uint64_t unexplained = without(m_total, explained);
    if (const std::uint32_t loads = std::atomic_ref(journal().loads.count); std::exchange(m_loads, loads) != loads)
        m_loading += without(unexplained, m_unexplained);
    m_unexplained = unexplained;
}

void DeviceMemory::describe(Moment& moment) const
{
    moment.time = m_measuredAt;
    moment.total = m_total;
    moment.context = moment.stack = moment.held.count = 0;
    for (const auto& [handle, context] : m_contexts) {
        moment.context += context.own;
        moment.stack += context.stack;
    }
    moment.blockSpare = blockSpare();
    moment.loading = m_loading;
    moment.poolSpare = without(m_poolReserve, m_bytes[std::size_t(MemoryKind::Pool)]);
    for (const auto& [site, held] : m_held)
        moment.held.add(held);
}

void DeviceMemory::addToTimeline()
{
    auto& timeline = m_entry.timeline;
    const auto idle = [&] {
        const std::uint64_t last = timeline.count > 0 ? timeline.items[timeline.count - 1].last : 0;
        return Interval{last, last};
    };
    const Microseconds elapsed = now() - journal().start;
    while (timeline.count <= elapsed / m_entry.intervalLength) {
        if (timeline.isFull()) {
            timeline.count /= 2;
            for (std::size_t index = 0; index < timeline.count; ++index)
                timeline.items[index] = {std::max(timeline.items[2 * index].most, timeline.items[2 * index + 1].most),
                                         timeline.items[2 * index + 1].last};
            m_entry.intervalLength *= 2;
        } else {
            timeline.add(idle());
        }
    }
    Interval& current = timeline.items[timeline.count - 1];
    current = {std::max(current.most, m_total), m_total};
}

} // namespace cuatlas::recorder

#include "core/recorder/allocations.h"

#include "core/recorder/journal.h"

namespace cuatlas::recorder {

std::uint32_t Allocations::deviceOf(Handle context)
{
    if (const auto known = m_deviceOfContext.find(context); known != m_deviceOfContext.end())
        return known->second;
    if (context == 0 || !driver().pushContext(context))
        return noIndex;
    int device = -1;
    std::size_t limit = 0;
    const bool isLive = driver().contextDevice(&device) && driver().contextLimit(&limit, 0);
    Handle popped = 0;
    driver().popContext(&popped);
    DeviceMemory* memory = isLive ? memoryOf(std::uint32_t(device)) : nullptr;
    if (memory == nullptr)
        return noIndex;
    if (!journal().contexts.isFull())
        journal().contexts.add({context, std::uint32_t(device)});
    memory->addContext(context);
    return m_deviceOfContext[context] = std::uint32_t(device);
}

DeviceMemory* Allocations::memoryOf(std::uint32_t device)
{
    if (device < journal().devices.size())
        return &m_devices.try_emplace(device, device).first->second;
    if (device != noIndex)
        noteTrouble(Trouble::OutOfRoom);
    return nullptr;
}

void Allocations::contextEnded(Handle context)
{
    const auto ended = m_deviceOfContext.extract(context);
    if (!ended)
        return;
    std::erase_if(m_live, [&](const auto& entry) {
        if (entry.second.context == context)
            memoryOf(entry.second.device)->remove(entry.second.block);
        return entry.second.context == context;
    });
    memoryOf(ended.mapped())->removeContext(context);
}

void Allocations::poolEnded(Handle pool)
{
    for (auto& [device, memory] : m_devices)
        memory.removePool(pool);
}

void Allocations::allocated(Handle context, std::uint32_t device, MemoryKind kind, Handle handle, std::uint64_t bytes,
                            int result)
{
    DeviceMemory* memory = memoryOf(device);
    if (memory != nullptr && result == outOfMemory)
        memory->noteFailure(bytes, m_sites.here(kind));
    if (memory == nullptr || result != success || bytes == 0)
        return;
    // A graph can free what a call allocated, and no call tells of that.
    if (const auto stale = m_live.find(handle); stale != m_live.end())
        memoryOf(stale->second.device)->remove(stale->second.block);
    const bool outlivesContext = kind == MemoryKind::Mapped || kind == MemoryKind::Pool;
    memory->add((m_live[handle] = {{handle, bytes, m_sites.here(kind)}, outlivesContext ? 0 : context, device}).block);
}

std::uint32_t Allocations::freeing(Handle handle)
{
    const auto live = m_live.find(handle);
    if (live == m_live.end() || --live->second.holders > 0)
        return noIndex;
    const std::uint32_t device = live->second.device;
    if (memoryOf(device)->hasManaged())
        memoryOf(device)->measure();
    memoryOf(device)->remove(live->second.block);
    m_live.erase(live);
    return device;
}

void Allocations::mapped(Handle address, Handle handle)
{
    if (const auto live = m_live.find(handle); live != m_live.end()) {
        ++live->second.holders;
        m_mappings[address] = handle;
    }
}

void Allocations::unmapped(Handle address, std::uint64_t bytes)
{
    for (auto mapping = m_mappings.lower_bound(address);
         mapping != m_mappings.end() && mapping->first < address + bytes; mapping = m_mappings.erase(mapping))
        freeing(mapping->second);
}

} // namespace cuatlas::recorder

#pragma once

#include "core/recorder/device_memory.h"
#include "core/recorder/sites.h"

namespace cuatlas::recorder {

/// The process's contexts and live allocations, on all its devices.
class Allocations {
public:
    /// The device's number, or `noIndex` where the context is not a live one. A new one is measured.
    std::uint32_t deviceOf(Handle context);
    /// Null where there is no such device.
    DeviceMemory* memoryOf(std::uint32_t device);
    void contextEnded(Handle context);
    void poolEnded(Handle pool);

    /// `handle` is its address, or what else the program frees it by. A `result` that is not success adds nothing.
    void allocated(Handle context, std::uint32_t device, MemoryKind kind, Handle handle, std::uint64_t bytes,
                   int result);
    /// Before the call that frees it, since once that is done another thread can be given the same address. Returns
    /// its device, or `noIndex`.
    std::uint32_t freeing(Handle handle);

    /// Memory from cuMemCreate lasts until it is both released and unmapped.
    void mapped(Handle address, Handle handle);
    void unmapped(Handle address, std::uint64_t bytes);

private:
    struct Live {
        Block block;
        Handle context = 0;
        std::uint32_t device = 0;
        int holders = 1;
    };

    Sites m_sites;
    std::map<Handle, std::uint32_t> m_deviceOfContext;
    std::map<std::uint32_t, DeviceMemory> m_devices;
    std::unordered_map<Handle, Live> m_live;
    std::map<Handle, Handle> m_mappings;
};

} // namespace cuatlas::recorder

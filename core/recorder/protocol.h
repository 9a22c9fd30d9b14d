#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <span>
#include <string_view>

// What the recorder leaves in a run's folder: one Journal for each process, and one file for each cubin. A journal has
// a fixed size and is mapped into the process, so it is up to date however that ends.

namespace cuatlas::recorder {

constexpr const char* folderVariable = "CUATLAS_RUN_FOLDER";
/// The CUPTI libraries to try, between colons.
constexpr const char* cuptiVariable = "CUATLAS_RUN_CUPTI";
constexpr std::string_view journalPrefix = "process-";

template <typename Item, std::size_t Capacity>
struct List {
    std::uint32_t count;
    std::array<Item, Capacity> items;

    bool isFull() const { return count >= Capacity; }
    std::span<const Item> all() const { return {items.data(), std::min<std::size_t>(count, Capacity)}; }
    /// Returns its index. The list must have room.
    std::uint32_t add(const Item& item)
    {
        items[count] = item;
        // The item is whole before it counts, in case the process is killed in between.
        std::atomic_signal_fence(std::memory_order_release);
        return count++;
    }
};

/// An offset into `Journal::texts`, where 0 is the empty text.
using Text = std::uint32_t;
using Sides = std::array<std::uint32_t, 3>;
/// Of the monotonic clock.
using Microseconds = std::uint64_t;
constexpr std::uint32_t noIndex = ~0U;

/// A module in one context. Its cubin is the file that `cubin` names in decimal.
struct Load {
    std::uint64_t cubin;
    std::uint64_t context;
    Microseconds from;
    /// 0 while it is loaded.
    Microseconds until;
};

struct ContextEntry {
    std::uint64_t handle;
    std::uint32_t device;
};

struct Kernel {
    Text name;
    std::uint32_t device;
    /// 0 where the driver does not tell. It is then the latest of the first `loadsBefore` that has such a kernel.
    std::uint64_t cubin;
    std::uint32_t loadsBefore;
    int registers;
    Microseconds firstSeen;
};

/// What tells one kind of launch from another. The grid does not, since it often follows the data.
struct ShapeKey {
    std::uint32_t kernel;
    Sides block;
    /// All 0 without one.
    Sides cluster;
    std::uint32_t dynamicShared;
    int result;

    bool operator==(const ShapeKey&) const = default;
};

struct Shape {
    ShapeKey key;
    Sides largestGrid;
    /// The dynamic shared memory that the driver allowed the kernel; -1 where it did not tell.
    int allowedDynamic;
    Text error;
    std::uint64_t count;
    std::uint64_t inGraphs;
};

enum class MemoryKind : std::uint32_t { Plain, Pool, Mapped, Managed, Array };
constexpr std::uint32_t memoryKinds = 5;

struct Frame {
    Text file;
    /// As the file's symbols have it.
    std::uint64_t address;
};

/// Where host code allocates. The first of each kind have no frames, and stand in once the list is full.
struct Site {
    MemoryKind kind;
    List<Frame, 24> frames;
};

constexpr std::size_t mostSites = 2048;

struct Held {
    std::uint32_t site;
    std::uint32_t count;
    std::uint64_t bytes;
};

/// One device's memory at one moment.
struct Moment {
    Microseconds time;
    /// The driver's count.
    std::uint64_t total;
    /// What the contexts took when they were new, without their stack.
    std::uint64_t context;
    std::uint64_t stack;
    /// What is left of the blocks that plain allocations lie in, and of the pools.
    std::uint64_t blockSpare;
    std::uint64_t poolSpare;
    /// What the count has grown by while modules were loaded, besides the above.
    std::uint64_t loading;
    List<Held, mostSites> held;
};

struct Interval {
    std::uint64_t most;
    std::uint64_t last;
};

struct Device {
    Text name;
    int arch;
    std::uint64_t capacity;
    /// The driver would not tell this process's memory from that of others.
    std::uint32_t countsOthers;
    /// The other one is written to, and then takes its place.
    std::uint32_t peakIndex;
    std::array<Moment, 2> peaks;

    std::uint64_t failures;
    /// Of the last allocation that failed.
    std::uint64_t failedBytes;
    std::uint32_t failedSite;
    Moment atFailure;

    /// From the journal's start. Their length doubles whenever they run out.
    Microseconds intervalLength;
    List<Interval, 256> timeline;
};

enum class Trouble : std::uint32_t { None, NoCupti, OtherProfiler, CuptiFailed, GaveWay, OutOfRoom };

struct Journal {
    Trouble trouble;
    Text troubleDetail;
    Text program;
    Microseconds start;
    Microseconds lastSeen;
    List<ContextEntry, 256> contexts;
    List<Load, 16384> loads;
    List<Kernel, 16384> kernels;
    List<Shape, 32768> shapes;
    List<Site, mostSites> sites;
    /// By the driver's number. One that was not used has no `arch`.
    std::array<Device, 16> devices;
    List<char, 4 << 20> texts;
};

} // namespace cuatlas::recorder

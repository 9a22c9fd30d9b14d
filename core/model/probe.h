#pragma once

#include "core/model/arch.h"

#include <map>
#include <memory>
#include <set>
#include <vector>

// What a probe of a real GPU found. An empty figure was not determined.

namespace cuatlas {

struct DeviceName {
    /// The driver's number, after CUDA_VISIBLE_DEVICES.
    int ordinal = 0;
    std::string name;
    Arch arch;
};

struct DeviceLimits {
    Bytes constant = 0;
    /// The largest __constant__ bank that the driver would load.
    std::optional<Bytes> usableConstant;
    Bytes sharedPerBlock = 0;
    Bytes sharedOptIn = 0;
    Bytes sharedPerSm = 0;
    Bytes sharedReserved = 0;
    int registersPerBlock = 0;
    int registersPerSm = 0;
    int threadsPerBlock = 0;
    int threadsPerSm = 0;
    int warpSize = 0;
    int smCount = 0;
    Bytes memory = 0;
    std::optional<Bytes> freeMemory;
    /// The stack for each thread that a new context has already reserved.
    std::optional<Bytes> defaultStack;
};

/// Clock cycles for one read: the median of the repeats, and their least and most.
struct Timing {
    double cycles = 0;
    double low = 0;
    double high = 0;
};

struct CurvePoint {
    std::uint32_t x = 0;
    Timing timing;
};

/// In ascending order of x.
using Curve = std::vector<CurvePoint>;

/// The same reads from each kind of memory.
struct CurveSet {
    Curve constant;
    Curve global;
    Curve shared;
};

/// Reading x addresses, `stride` bytes apart, round and round.
struct ConflictCurve {
    std::uint32_t stride = 0;
    Curve curve;
};

/// Reading lines of one cache set in this order, round and round.
struct ReusePattern {
    std::vector<std::uint32_t> lines;
    Timing timing;
};

/// All that was measured, with nothing inferred.
struct CacheCurves {
    int repeats = 0;
    /// The share of the time for which other work took the GPU away from the probe.
    double interrupted = 0;
    /// The first read of each address x, one after another, each with the cost of reading the clock.
    Curve firstReads;
    /// Between the addresses of `latency`.
    std::uint32_t stride = 0;
    /// x is the working set in bytes.
    CurveSet latency;
    /// x is the number of different addresses in a warp.
    CurveSet divergence;
    std::vector<ConflictCurve> conflicts;
    std::vector<ReusePattern> patterns;
};

enum class Replacement : std::uint8_t { NotDetermined, Lru, Fifo, Neither };

struct CacheLevel {
    std::optional<Bytes> size;
    /// It held the whole bank, so its size is at least that and cannot be measured.
    bool holdsAll = false;
    std::optional<Bytes> line;
    Timing hit;
    std::optional<int> ways;
    Replacement replacement = Replacement::NotDetermined;
};

struct CacheShape {
    /// The nearest first.
    std::vector<CacheLevel> levels;
    /// A read that no level holds.
    std::optional<Timing> miss;
    /// What each further address in a warp adds.
    std::optional<double> cyclesPerAddress;
    /// The typical distance between the least and the most of a point's repeats, as a share of its median.
    double spread = 0;
    bool busy = false;
};

struct DriverVariable {
    std::uint64_t address = 0;
    Bytes size = 0;
};

struct DriverKernel {
    Bytes constant = 0;
    /// Static, without the reserved bytes.
    Bytes shared = 0;
    Bytes local = 0;
    int registers = 0;
    int maxThreads = 0;
};

enum class LoadStatus : std::uint8_t { Refused, Loaded, OtherArchitecture, DriverTooOld, TooLittleMemory, Unlinked };

/// The driver's word on one cubin.
struct DriverModule {
    std::string name;
    Arch arch;
    /// Of the cubin's bytes. It, not the name, says which module this is.
    std::string digest;
    LoadStatus status = LoadStatus::Refused;
    /// Why it was not loaded, as a sentence.
    std::string problem;
    /// By symbol, all that was asked about. What the driver does not know is empty.
    std::map<std::string, std::optional<DriverVariable>> variables;
    std::map<std::string, std::optional<DriverKernel>> kernels;
    /// Device memory that loading it took.
    std::optional<Bytes> loadBytes;
    /// Device memory that the driver reserves for the deepest stack, beyond a new context's.
    std::optional<Bytes> stackBytes;
    /// False where `stackBytes` was calculated, since reserving it would have crowded the device.
    bool stackMeasured = false;
};

struct DeviceProbe {
    DeviceName device;
    DeviceLimits limits;
    std::optional<CacheCurves> curves;
    /// Inferred from `curves`.
    std::optional<CacheShape> cache;
    std::vector<DriverModule> modules;
    /// Whole sentences on what could not be measured, and why.
    std::vector<std::string> problems;
};

struct Probe {
    std::string host;
    /// "2025-03-01 09:30:00 UTC"
    std::string time;
    /// The newest CUDA release that the driver supports: 130 is 13.0.
    ToolkitVersion driver = 0;
    /// Every device of the host, probed or not.
    std::vector<DeviceName> available;
    std::vector<DeviceProbe> devices;
    /// The file that it was read from. Empty only when this run of cuatlas measured it.
    std::string storedIn;
};

using ProbePtr = std::shared_ptr<const Probe>;

/// What the driver is asked. Presence is whether it knows the symbol at all.
enum class DriverFigure : std::uint8_t { Presence, Size, Offset, Constant, Shared, Local, Registers, Threads };

/// One figure on which the driver and the map differ.
struct Disagreement {
    /// The index of the kernel; empty for a variable.
    std::optional<std::size_t> kernel;
    Role role = Role::User;
    std::string symbol;
    DriverFigure figure = DriverFigure::Presence;
    std::int64_t mapped = 0;
    std::int64_t driver = 0;
};

/// One module of a map, held against the driver's word on the very same cubin.
struct Confirmation {
    /// Points into the probe. Null where it did not see this cubin.
    const DriverModule* driver = nullptr;
    /// The probe saw another cubin under this module's name.
    bool otherBuild = false;
    /// Symbols on which every figure agrees.
    std::set<std::string> variables;
    std::set<std::string> kernels;
    std::vector<Disagreement> disagreements;
};

/// A probe as it bears on one snapshot.
struct AppliedProbe {
    ProbePtr probe;
    std::size_t deviceIndex = 0;
    /// One for each module of the snapshot.
    std::vector<Confirmation> modules;

    const DeviceProbe& device() const { return probe->devices[deviceIndex]; }
};

} // namespace cuatlas

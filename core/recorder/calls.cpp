#include "core/recorder/calls.h"

#include "core/recorder/allocations.h"
#include "core/recorder/launches.h"

namespace cuatlas::recorder {
namespace {

struct Record {
    std::mutex mutex;
    Modules modules;
    Launches launches{modules};
    Allocations allocations;
    /// How many streams are being captured into graphs. What goes into one does not run yet.
    int captures = 0;
};

Record& record()
{
    static Record& only = *new Record;
    return only;
}

/// A call, with the device of its thread's context.
struct Call : ApiCall {
    std::uint32_t device = noIndex;
    /// It is the "_ptsz" twin, for which no stream means the thread's own.
    bool hasOwnStream = false;

    /// Of the calls whose parameters are all handles, pointers or sizes up to that one.
    Handle word(std::size_t index) const { return static_cast<const Handle*>(parameters)[index]; }
    template <typename Value = Handle>
    const Value& pointee(std::size_t index) const
    {
        return *static_cast<const Value* const*>(parameters)[index];
    }
    DeviceMemory* memory() const { return record().allocations.memoryOf(device); }

    bool isCaptured(Handle stream) const
    {
        constexpr Handle threadsStream = 2;
        int status = 0;
        return record().captures > 0 && succeeded() &&
               driver().isCapturing(stream == 0 && hasOwnStream ? threadsStream : stream, &status) && status != 0;
    }

    void allocated(MemoryKind kind, std::uint64_t bytes) const
    {
        record().allocations.allocated(context, device, kind, succeeded() ? pointee(0) : 0, bytes, *result);
    }
};

void measure(const Call& call)
{
    if (call.memory() != nullptr)
        call.memory()->measure();
}

void measureNowAndThen(const Call& call)
{
    if (call.memory() != nullptr)
        call.memory()->measureNowAndThen();
}

void noteLaunch(const Call& call, const Asked& asked, Handle stream)
{
    if (call.device != noIndex && !call.isCaptured(stream) &&
        record().launches.launched(call.context, call.device, asked, *call.result))
        measure(call);
}

void launched(const Call& call)
{
    const auto& given = call.as<LaunchParameters>();
    noteLaunch(call, {given.function, given.grid, given.block, {}, given.dynamicShared, call.symbol}, given.stream);
}

void launchedWithConfig(const Call& call)
{
    if (call.word(0) == 0)
        return;
    const auto& config = call.pointee<LaunchConfig>(0);
    Asked asked{call.word(1), config.grid, config.block, {}, config.dynamicShared, call.symbol};
    for (std::uint32_t index = 0; config.attributes != nullptr && index < config.attributeCount; ++index)
        if (config.attributes[index].id == clusterAttribute)
            std::copy_n(config.attributes[index].value.begin(), 3, asked.cluster.begin());
    noteLaunch(call, asked, config.stream);
}

void graphMade(const Call& call)
{
    record().launches.graphMade(call.context, call.device, call.pointee(0), call.word(1));
    measure(call);
}

void graphLaunched(const Call& call)
{
    if (record().launches.graphLaunched(call.word(0)))
        measure(call);
}

void allocatedFromPool(const Call& call, Handle pool, Handle stream)
{
    if (call.isCaptured(stream) || call.memory() == nullptr)
        return;
    if (pool != 0 || driver().devicePool(&pool, int(call.device)))
        call.memory()->addPool(pool);
    call.allocated(MemoryKind::Pool, call.word(1));
}

void allocatedPitched(const Call& call)
{
    call.allocated(MemoryKind::Plain, (call.succeeded() ? call.pointee(1) : call.word(2)) * call.word(3));
}

void createdToMap(const Call& call)
{
    struct Properties {
        int type, handleTypes, locationType, location;
    };
    constexpr int onDevice = 1;
    if (call.word(2) == 0 || call.pointee<Properties>(2).locationType != onDevice)
        return;
    Call there = call;
    there.device = std::uint32_t(call.pointee<Properties>(2).location);
    there.allocated(MemoryKind::Mapped, call.word(1));
}

/// The driver lays an array out as it likes, so its size is what the count grows by.
void beforeArray(const Call& call)
{
    *call.kept = call.memory() != nullptr ? call.memory()->measure() : 0;
}

void arrayMade(const Call& call)
{
    if (call.memory() != nullptr)
        call.allocated(MemoryKind::Array, std::max(call.memory()->measure(), *call.kept) - *call.kept);
}

void freeing(const Call& call)
{
    *call.kept = record().allocations.freeing(call.word(0));
}

void freed(const Call& call)
{
    if (DeviceMemory* memory = record().allocations.memoryOf(std::uint32_t(*call.kept)))
        memory->measure();
}

void moduleLoaded(const Call& call)
{
    record().modules.endLoad(call.pointee(0));
    measure(call);
}

using Handler = void (*)(const Call&);

struct Watched {
    /// Between spaces, and without "_ptsz".
    std::string_view names;
    Handler afterSuccess = nullptr;
    /// Whether it succeeded or not.
    Handler after = nullptr;
    Handler before = nullptr;
};

constexpr Watched watchedCalls[]{
    {" cuLaunchKernel cuLaunchCooperativeKernel ", nullptr, launched},
    {" cuLaunchKernelEx ", nullptr, launchedWithConfig},
    {" cuStreamBeginCapture cuStreamBeginCapture_v2 cuStreamBeginCaptureToGraph ",
     [](const Call&) { ++record().captures; }},
    {" cuStreamEndCapture ", [](const Call&) { record().captures = std::max(record().captures - 1, 0); }},
    {" cuGraphInstantiate cuGraphInstantiate_v2 cuGraphInstantiateWithFlags cuGraphInstantiateWithParams ", graphMade},
    {" cuGraphExecUpdate cuGraphExecUpdate_v2 ",
     [](const Call& it) { record().launches.graphMade(it.context, it.device, it.word(0), it.word(1)); }},
    {" cuGraphExecKernelNodeSetParams_v2 ",
     [](const Call& it) {
         record().launches.nodeChanged(it.context, it.device, it.word(0), it.word(1), it.pointee<KernelNode>(2));
     }},
    {" cuGraphNodeSetEnabled ",
     [](const Call& it) { record().launches.nodeSwitched(it.word(0), it.word(1), std::uint32_t(it.word(2)) != 0); }},
    {" cuGraphLaunch ", graphLaunched},
    {" cuGraphExecDestroy ", nullptr, nullptr, [](const Call& it) { record().launches.graphEnded(it.word(0)); }},

    {" cuModuleLoad cuModuleLoadData cuModuleLoadDataEx cuModuleLoadFatBinary cuLibraryGetModule ", moduleLoaded,
     nullptr, [](const Call&) { Modules::beginLoad(); }},
    {" cuDevicePrimaryCtxRetain cuCtxCreate_v2 cuCtxCreate_v3 cuCtxCreate_v4 ",
     [](const Call& it) { record().allocations.deviceOf(it.pointee(0)); }},
    {" cuCtxSetLimit cuMemPoolTrimTo ", measure},
    {" cuCtxSynchronize cuCtxSynchronize_v2 cuStreamSynchronize cuEventSynchronize ", measureNowAndThen},

    {" cuMemAlloc_v2 ", nullptr, [](const Call& it) { it.allocated(MemoryKind::Plain, it.word(1)); }},
    {" cuMemAllocPitch_v2 ", nullptr, allocatedPitched},
    {" cuMemAllocManaged ", nullptr, [](const Call& it) { it.allocated(MemoryKind::Managed, it.word(1)); }},
    {" cuMemAllocAsync ", nullptr, [](const Call& it) { allocatedFromPool(it, 0, it.word(2)); }},
    {" cuMemAllocFromPoolAsync ", nullptr, [](const Call& it) { allocatedFromPool(it, it.word(2), it.word(3)); }},
    {" cuMemPoolDestroy ", nullptr, nullptr, [](const Call& it) { record().allocations.poolEnded(it.word(0)); }},
    {" cuMemCreate ", nullptr, createdToMap},
    {" cuMemMap ", [](const Call& it) { record().allocations.mapped(it.word(0), it.word(3)); }},
    {" cuMemUnmap ", measure, nullptr, [](const Call& it) { record().allocations.unmapped(it.word(0), it.word(1)); }},
    {" cuArrayCreate_v2 cuArray3DCreate_v2 cuMipmappedArrayCreate ", nullptr, arrayMade, beforeArray},
    {" cuMemFree_v2 cuMemRelease cuArrayDestroy cuMipmappedArrayDestroy ", freed, nullptr, freeing},
    {" cuMemFreeAsync ", nullptr, nullptr, freeing},
};

struct WatchedId {
    const Watched* watched = nullptr;
    bool hasOwnStream = false;
};

std::array<WatchedId, callIds> watchedIds;

/// While a stream is captured, some of our questions would spoil that, unless this thread is exempt.
class ExemptFromCapture {
public:
    ExemptFromCapture() : m_isExempt(record().captures > 0 && driver().exchangeCaptureMode(&m_mode)) {}
    ~ExemptFromCapture()
    {
        if (m_isExempt)
            driver().exchangeCaptureMode(&m_mode);
    }

private:
    static constexpr int relaxed = 2;
    int m_mode = relaxed;
    bool m_isExempt;
};

} // namespace

bool watchCall(std::string_view name, std::uint32_t id)
{
    constexpr std::string_view twin = "_ptsz";
    const bool hasOwnStream = name.ends_with(twin);
    const std::string word =
        std::string(" ").append(name.substr(0, name.size() - (hasOwnStream ? twin.size() : 0))) + ' ';
    for (const Watched& watched : watchedCalls)
        if (watched.names.find(word) != std::string_view::npos)
            watchedIds[id] = {&watched, hasOwnStream};
    return watchedIds[id].watched != nullptr;
}

void onCall(std::uint32_t id, const ApiCall& call)
{
    const Watched* watched = id < callIds ? watchedIds[id].watched : nullptr;
    if (watched == nullptr || (call.isExit != 0 && *call.result == shuttingDown))
        return;
    const std::scoped_lock lock(record().mutex);
    const ExemptFromCapture exempt;
    if (std::vector<Handle> ended; record().modules.takeChanges(ended)) {
        record().launches.forgetHandles();
        for (const Handle context : ended)
            record().allocations.contextEnded(context);
    }
    const Call known{call, record().allocations.deviceOf(call.context), watchedIds[id].hasOwnStream};
    const Handler handler = call.isExit == 0                                       ? watched->before
                            : call.succeeded() && watched->afterSuccess != nullptr ? watched->afterSuccess
                                                                                   : watched->after;
    if (handler != nullptr)
        handler(known);
}

void onResource(Resource kind, const ResourceEvent& event)
{
    if (kind == Resource::ContextEnding)
        record().modules.contextEnding(event.context);
    else if (kind == Resource::ModuleLoaded)
        record().modules.loaded(event.context, *event.module);
    else if (kind == Resource::ModuleUnloading)
        record().modules.unloading(event.context, *event.module);
}

} // namespace cuatlas::recorder

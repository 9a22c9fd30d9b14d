#include "core/recorder/process_count.h"

#include "core/recorder/cuda_api.h"
#include "core/recorder/journal.h"

#include <dlfcn.h>
#include <unistd.h>

namespace cuatlas::recorder {
namespace {

struct NvmlProcess {
    unsigned id;
    std::uint64_t used;
    unsigned gpuInstance;
    unsigned computeInstance;
};

template <typename... Arguments>
bool callNvml(const char* name, Arguments... arguments)
{
    static void* const library = dlopen("libnvidia-ml.so.1", RTLD_LAZY);
    const auto call = reinterpret_cast<int (*)(Arguments...)>(library != nullptr ? dlsym(library, name) : nullptr);
    return call != nullptr && call(arguments...) == success;
}

} // namespace

ProcessCount::ProcessCount(int device)
{
    static const bool hasNvml = callNvml("nvmlInit_v2");
    if (std::array<char, 32> bus{}; hasNvml && driver().deviceBus(bus.data(), int(bus.size()), device))
        callNvml("nvmlDeviceGetHandleByPciBusId_v2", bus.data(), &m_device);
}

void ProcessCount::ask(std::uint64_t used, bool hasManaged)
{
    std::array<NvmlProcess, 128> room{};
    auto count = unsigned(room.size());
    m_usedThen = used;
    m_askedAt = now();
    m_isKnown = false;
    if (m_device == nullptr || !callNvml("nvmlDeviceGetComputeRunningProcesses_v3", m_device, &count, room.data()))
        return;
    std::uint64_t own = 0;
    m_others = 0;
    // In a container the list has the host's numbers, and only a process that is alone can be told.
    for (const NvmlProcess& process : std::span(room.data(), count))
        (count == 1 || process.id == unsigned(getpid()) ? own : m_others) +=
            process.used != UINT64_MAX ? process.used : 0;
    m_isKnown = own > 0;
    m_ownThen = own;
    if (!hasManaged)
        m_unlisted = std::int64_t(used - own - m_others);
}

std::optional<std::uint64_t> ProcessCount::of(std::uint64_t used, std::uint64_t managed)
{
    // Less than any other process would take.
    constexpr std::int64_t driversOwn = 64 << 20;
    constexpr Microseconds whileAlone = 100'000;
    const bool mayHaveCompany = m_isKnown && (m_others > 0 || m_unlisted > driversOwn);
    if (used != m_usedThen && (mayHaveCompany || now() - m_askedAt > whileAlone))
        ask(used, managed > 0);
    if (!m_isKnown)
        return std::nullopt;
    const auto own = std::uint64_t(std::max<std::int64_t>(std::int64_t(used - m_others) - m_unlisted, 0));
    // The managed memory of others is in no process's count either.
    return used == m_usedThen ? std::clamp(own, m_ownThen, m_ownThen + managed) : own;
}

} // namespace cuatlas::recorder

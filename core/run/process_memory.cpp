#include "core/run/process_memory.h"

#include "core/run/host_functions.h"

#include <algorithm>
#include <set>

namespace cuatlas {
namespace {

using UseKind = MemoryUse::Kind;

class DeviceReader {
public:
    DeviceReader(const ProcessRecord& process, std::uint32_t device, const RunModules& modules, HostFunctions& names)
        : m_process(process), m_journal(*process.journal), m_index(device), m_device(m_journal.devices[device]),
          m_modules(modules), m_names(names)
    {
    }

    ProcessMemory read()
    {
        ProcessMemory memory{.process = m_process.name,
                             .device = int(m_index),
                             .gpu = std::string(m_process.text(m_device.name)),
                             .arch = {m_device.arch},
                             .capacity = m_device.capacity,
                             .countsOthers = m_device.countsOthers != 0,
                             .peak = momentOf(m_device.peaks[m_device.peakIndex % 2]),
                             .timeline = timeline()};
        if (m_device.failures > 0)
            memory.failed = {m_device.failedBytes, useAt(m_device.failedSite).function, m_device.failures,
                             momentOf(m_device.atFailure)};
        return memory;
    }

private:
    std::uint64_t millisecondsAt(recorder::Microseconds time) const
    {
        return (std::max(time, m_journal.start) - m_journal.start) / 1000;
    }

    MemoryUse useAt(std::uint32_t index)
    {
        constexpr std::array kinds{UseKind::Allocation, UseKind::Pool, UseKind::Mapped, UseKind::Managed,
                                   UseKind::Array};
        const recorder::Site& site = m_journal.sites.items[index % recorder::mostSites];
        std::vector<HostFrame> frames;
        for (const recorder::Frame& frame : site.frames.all())
            frames.push_back({m_process.text(frame.file), frame.address});
        MemoryUse use{.kind = kinds[std::size_t(site.kind) % kinds.size()], .callers = m_names.chainOf(frames)};
        if (!use.callers.empty()) {
            use.function = use.callers.front();
            use.callers.erase(use.callers.begin());
        }
        return use;
    }

    /// One for each kind and function, with the callers of its largest site.
    std::vector<MemoryUse> allocationsAt(const recorder::Moment& moment)
    {
        std::vector<recorder::Held> sites(moment.held.all().begin(), moment.held.all().end());
        std::ranges::stable_sort(sites, std::greater(), &recorder::Held::bytes);
        std::vector<MemoryUse> uses;
        std::map<std::pair<UseKind, std::string>, std::size_t> indexOf;
        for (const recorder::Held& held : sites) {
            MemoryUse use = useAt(held.site);
            const auto [entry, isNew] = indexOf.try_emplace({use.kind, use.function}, uses.size());
            MemoryUse& same = isNew ? uses.emplace_back(std::move(use)) : uses[entry->second];
            same.size += held.bytes;
            same.allocations += held.count;
        }
        return uses;
    }

    Bytes globalsAt(recorder::Microseconds time) const
    {
        std::set<std::uint64_t> contexts;
        for (const recorder::ContextEntry& context : m_journal.contexts.all())
            if (context.device == m_index)
                contexts.insert(context.handle);
        Bytes total = 0;
        for (const recorder::Load& load : m_journal.loads.all())
            if (contexts.contains(load.context) && load.from <= time && (load.until == 0 || load.until > time))
                total += globalBytes(m_modules.at(load.cubin)).value_or(0);
        return total;
    }

    /// The driver loads a kernel's code when it is first used.
    Bytes codeAt(recorder::Microseconds time) const
    {
        std::set<const Function*> used;
        Bytes total = 0;
        for (std::size_t index = 0; index < m_process.functions.size(); ++index) {
            const recorder::Kernel& kernel = m_journal.kernels.items[index];
            const Function* function = m_process.functions[index];
            if (function != nullptr && kernel.device == m_index && kernel.firstSeen <= time &&
                used.insert(function).second)
                total += function->codeBytes.value_or(0);
        }
        return total;
    }

    /// The surest figures take their share of the driver's count first, and none takes more than is left.
    MemoryMoment momentOf(const recorder::Moment& recorded)
    {
        MemoryMoment moment{millisecondsAt(recorded.time), recorded.total, allocationsAt(recorded)};
        Bytes left = moment.total;
        const auto take = [&](Bytes size) { return size = std::min(size, left), left -= size, size; };
        for (MemoryUse& use : moment.uses) {
            const Bytes asked = use.size;
            use.size = use.kind == UseKind::Managed ? 0 : take(asked);
            use.asked = use.size != asked ? asked : 0;
        }
        const Bytes globals = globalsAt(recorded.time);
        const Bytes code = codeAt(recorded.time);
        for (const auto& [kind, size] :
             {std::pair(UseKind::Stack, recorded.stack),
              {UseKind::PoolSpare, recorded.poolSpare},
              {UseKind::Globals, globals},
              {UseKind::Code, code},
              {UseKind::Context, m_device.countsOthers != 0 ? 0 : recorded.context},
              {UseKind::BlockSpare, recorded.blockSpare},
              {UseKind::Loading, recorded.loading - std::min(recorded.loading, globals + code)}})
            moment.uses.push_back({kind, take(size)});
        for (MemoryUse& use : moment.uses)
            if (use.kind == UseKind::Managed && m_device.countsOthers == 0)
                use.size = take(use.asked);
        moment.uses.push_back({UseKind::Unknown, left});
        std::erase_if(moment.uses, [](const MemoryUse& use) { return use.size == 0 && use.asked == 0; });
        std::ranges::stable_sort(moment.uses, std::greater(), &MemoryUse::size);
        return moment;
    }

    std::vector<MemorySample> timeline() const
    {
        std::vector<MemorySample> samples{{}};
        const auto add = [&](recorder::Microseconds time, Bytes total) {
            if (total != samples.back().total)
                samples.push_back({time / 1000, total});
        };
        recorder::Microseconds time = 0;
        for (const recorder::Interval& interval : m_device.timeline.all()) {
            add(time, interval.most);
            add(time += m_device.intervalLength, interval.last);
        }
        samples.push_back({std::max(time / 1000, millisecondsAt(m_journal.lastSeen)), samples.back().total});
        return samples;
    }

    const ProcessRecord& m_process;
    const recorder::Journal& m_journal;
    std::uint32_t m_index;
    const recorder::Device& m_device;
    const RunModules& m_modules;
    HostFunctions& m_names;
};

} // namespace

std::vector<ProcessMemory> memoryOf(const std::vector<ProcessRecord>& processes, const RunModules& modules)
{
    HostFunctions names;
    std::vector<ProcessMemory> all;
    for (const ProcessRecord& process : processes)
        for (std::uint32_t device = 0; device < process.journal->devices.size(); ++device)
            if (process.journal->devices[device].capacity > 0)
                all.push_back(DeviceReader(process, device, modules, names).read());
    return all;
}

} // namespace cuatlas

#include "core/run/recording.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/binary/cubin.h"
#include "core/binary/file_slice.h"
#include "core/model/labels.h"
#include "core/model/launch_rules.h"
#include "core/run/process_memory.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <unordered_map>

namespace cuatlas {
namespace {

using recorder::Trouble;

std::string troubleText(const ProcessRecord& process)
{
    switch (process.journal->trouble) {
    case Trouble::NoCupti:
        return "NVIDIA's CUPTI library was not found. It comes with the CUDA Toolkit and with PyTorch; CUATLAS_CUPTI "
               "can name a libcupti.so";
    case Trouble::OtherProfiler:
        return "a profiler is attached already, and CUPTI serves only one";
    case Trouble::CuptiFailed:
        return fmt::format(
            "CUPTI did not start ({}). It may be older than the driver or the GPU; CUATLAS_CUPTI can name "
            "another libcupti.so",
            process.text(process.journal->troubleDetail));
    case Trouble::GaveWay:
        return "it started a profiler of its own, and what it did from then on was not seen";
    case Trouble::OutOfRoom:
        return "a part of what it did was not recorded, since the disk or one of the recorder's tables was full";
    case Trouble::None:
        break;
    }
    return {};
}

std::vector<ProcessRecord> readJournals(const std::string& folder, Snapshot& snapshot)
{
    std::vector<ProcessRecord> processes;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        if (!entry.path().filename().native().starts_with(recorder::journalPrefix))
            continue;
        const FileSlice file(entry.path());
        if (file.size() != sizeof(recorder::Journal)) {
            snapshot.unread.push_back(
                {"a process", "there was no room for its record in " + folder, Unread::Cause::NotSeen});
            continue;
        }
        auto& journal = processes.emplace_back().journal = std::make_unique_for_overwrite<recorder::Journal>();
        file.readInto(reinterpret_cast<char*>(journal.get()), 0, file.size());
    }
    std::ranges::sort(processes, {}, [](const ProcessRecord& process) { return process.journal->start; });
    std::map<std::string_view, int> uses;
    for (ProcessRecord& process : processes) {
        const std::string_view program = process.text(process.journal->program);
        process.name = std::string(program) + (++uses[program] > 1 ? fmt::format(" ({})", uses[program]) : "");
        if (std::string reason = troubleText(process); !reason.empty())
            snapshot.unread.push_back({process.name, std::move(reason), Unread::Cause::NotSeen});
    }
    return processes;
}

/// Returns their names in the order of their first loads.
std::vector<std::uint64_t> readModules(const std::string& folder, const std::vector<ProcessRecord>& processes,
                                       RunModules& modules, Snapshot& snapshot)
{
    std::vector<std::uint64_t> order;
    for (const ProcessRecord& process : processes)
        for (const recorder::Load& load : process.journal->loads.all())
            if (modules.try_emplace(load.cubin).second)
                order.push_back(load.cubin);
    std::vector<std::string> faults(order.size());
    forEachInParallel(order.size(), [&](std::size_t index) {
        try {
            Module& module = modules.at(order[index]);
            module = readCubin(FileSlice(fmt::format("{}/{}", folder, order[index])).readAll()).code.module;
            module.wasRun = true;
        } catch (const InputError& error) {
            faults[index] = error.what();
        }
    });
    for (std::size_t index = 0; index < order.size(); ++index)
        if (!faults[index].empty())
            snapshot.unread.push_back({fmt::format("module {} of the run", index + 1), faults[index]});
    return order;
}

using KernelsByName = std::unordered_multimap<std::string_view, std::pair<std::uint64_t, Function*>>;

/// Several modules can have a kernel of one name: the variants of a JIT kernel, or a template in two files.
Function* functionOf(const recorder::Kernel& kernel, const ProcessRecord& process, const KernelsByName& byName)
{
    const std::span<const recorder::Load> loads = process.journal->loads.all();
    std::pair<std::tuple<bool, bool, std::size_t>, Function*> best;
    for (auto [entry, last] = byName.equal_range(process.text(kernel.name)); entry != last; ++entry) {
        const auto [cubin, function] = entry->second;
        std::size_t latest = std::min<std::size_t>(kernel.loadsBefore, loads.size());
        while (latest > 0 && loads[latest - 1].cubin != cubin)
            --latest;
        const std::tuple rank(cubin == kernel.cubin, latest > 0 && function->registers == kernel.registers, latest);
        if (best.second == nullptr || rank > best.first)
            best = {rank, function};
    }
    return best.second;
}

Launch launchOf(const recorder::Shape& shape, const ProcessRecord& process, const Function& function, Arch gpu)
{
    Launch launch{.from = Launch::From::Run,
                  .block = shape.key.block,
                  .grid = shape.largestGrid,
                  .dynamicShared = shape.key.dynamicShared,
                  .gpu = gpu,
                  .count = shape.count,
                  .inGraphs = shape.inGraphs,
                  .error = std::string(process.text(shape.error))};
    if (volumeOf(shape.key.cluster) > 1)
        launch.cluster = shape.key.cluster;
    if (shape.allowedDynamic < 0) {
        launch.optIn = Launch::OptIn::Unknown;
    } else if (Bytes(shape.allowedDynamic) + staticSharedOf(function).value_or(0) != sharedWithoutOptIn) {
        launch.optIn = Launch::OptIn::Known;
        launch.optInBytes = Bytes(shape.allowedDynamic);
    }
    return launch;
}

/// Other processes and contexts can have launched the same.
void addLaunch(Function& function, const Launch& launch)
{
    const auto keyOf = [](const Launch& it) {
        return std::tie(it.dynamicShared, it.block, it.cluster, it.gpu, it.error);
    };
    const auto place = std::ranges::lower_bound(function.launches, keyOf(launch), {}, keyOf);
    if (place == function.launches.end() || keyOf(*place) != keyOf(launch)) {
        function.launches.insert(place, launch);
        return;
    }
    place->count = *place->count + *launch.count;
    place->inGraphs += launch.inGraphs;
    place->grid = std::ranges::max(place->grid, launch.grid, {}, [](const auto& grid) { return volumeOf(*grid); });
}

void addLaunches(std::vector<ProcessRecord>& processes, RunModules& modules, Snapshot& snapshot)
{
    KernelsByName byName;
    for (auto& [cubin, module] : modules)
        for (Function& kernel : module.kernels)
            byName.emplace(kernel.symbol, std::pair(cubin, &kernel));
    for (ProcessRecord& process : processes) {
        const recorder::Journal& journal = *process.journal;
        for (const recorder::Kernel& kernel : journal.kernels.all())
            process.functions.push_back(kernel.device < journal.devices.size() ? functionOf(kernel, process, byName)
                                                                               : nullptr);
        std::uint64_t homeless = 0;
        for (const recorder::Shape& shape : journal.shapes.all()) {
            Function* function =
                shape.key.kernel < process.functions.size() ? process.functions[shape.key.kernel] : nullptr;
            if (function == nullptr)
                homeless += shape.count;
            else if (shape.count > 0)
                addLaunch(*function, launchOf(shape, process, *function,
                                              {journal.devices[journal.kernels.items[shape.key.kernel].device].arch}));
        }
        if (homeless > 0)
            snapshot.unread.push_back({process.name,
                                       grouped(homeless) + " of its launches were of kernels whose code was not seen",
                                       Unread::Cause::NotSeen});
    }
}

} // namespace

Snapshot mapRecording(const std::string& folder, Run run)
{
    Snapshot snapshot;
    std::vector<ProcessRecord> processes = readJournals(folder, snapshot);
    RunModules modules;
    const std::vector<std::uint64_t> order = readModules(folder, processes, modules, snapshot);
    addLaunches(processes, modules, snapshot);
    run += {.memory = memoryOf(processes, modules)};
    for (ProcessMemory& memory : run.memory)
        if (memory.failed)
            memory.failed->isFatal = run.exitCode != 0;
    if (run.memory.empty() && order.empty())
        throw InputError(!snapshot.unread.empty() ? snapshot.unread.front().reason
                                                  : "the program used no GPU, or this machine has none");

    for (const std::uint64_t cubin : order)
        if (Module& module = modules.at(cubin); !holdsNothing(module)) {
            module.name = "[" + nameAfterKernels(module) + "]";
            settleLaunches(module);
            snapshot.modules.push_back(std::move(module));
        }
    // Every view starts from a module.
    if (snapshot.modules.empty())
        snapshot.modules.push_back({.name = "no device code",
                                    .wasRun = true,
                                    .regions = {constantBank(std::nullopt, userBankNumber(std::nullopt), 0)}});
    makeNamesUnique(snapshot.modules);
    snapshot.run = std::make_shared<const Run>(std::move(run));
    return snapshot;
}

} // namespace cuatlas

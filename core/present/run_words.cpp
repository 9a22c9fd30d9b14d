#include "core/present/run_words.h"

#include "core/analysis/memory_uses.h"
#include "core/base/text.h"
#include "core/present/facts.h"

#include <fmt/core.h>

#include <algorithm>

namespace cuatlas {
namespace {

std::string callersText(const MemoryUse& use)
{
    std::string text;
    for (const std::string& caller : use.callers)
        text += (text.empty() ? "" : " ← ") + caller;
    return text;
}

std::string_view explanationOf(MemoryUse::Kind kind)
{
    switch (kind) {
    case MemoryUse::Kind::Context:
        return "What the driver takes for any process, before it allocates.";
    case MemoryUse::Kind::Stack:
        return "The deepest stack of any kernel so far, or cudaLimitStackSize, for every thread that the GPU can hold.";
    case MemoryUse::Kind::Managed:
        return "The driver moves it between host and GPU. This is as much of it as the driver's count has room for.";
    case MemoryUse::Kind::Loading:
        return "What the driver's count grew by while modules were loaded, besides their code and globals.";
    case MemoryUse::Kind::PoolSpare:
        return "cudaMemPoolTrimTo or a lower release threshold gives it back.";
    case MemoryUse::Kind::Unknown:
        return "The driver counts it, and no call that cuatlas watches explains it.";
    default:
        return {};
    }
}

} // namespace

std::string RunMoment::title() const
{
    return (isFailure ? "Failed allocation of " : "Peak of ") + processLabel(*memory);
}

std::string RunMoment::headline() const
{
    if (isFailure)
        return fmt::format("Out of device memory: {} asked for, with {} held", memoryText(memory->failed->size),
                           memoryText(moment->total));
    return fmt::format("Peak device memory: {}, {} of the GPU", memoryText(moment->total),
                       percentText(double(moment->total) / double(std::max<Bytes>(memory->capacity, 1))));
}

std::string RunMoment::summary() const
{
    Bytes named = 0;
    for (const MemoryUse& use : moment->uses)
        named += use.kind != MemoryUse::Kind::Unknown ? use.size : 0;
    return fmt::format(
        "{}, after {:.2f} s. Largest: {}. {} has a name.{}", processLabel(*memory), double(moment->milliseconds) / 1000,
        largestUsesText(*moment), percentText(double(named) / double(std::max<Bytes>(moment->total, 1))),
        memory->countsOthers ? " The driver would not tell this process from others, so the count is the "
                               "whole GPU's, and the context is among the unknown."
                             : "");
}

WordTable RunMoment::table(std::size_t mostRows) const
{
    WordTable table{"Held By", title(), {"Bytes", "Allocations", "Held by"}, {}, moment->uses.size()};
    for (std::size_t index = 0; index < std::min(table.total, mostRows); ++index) {
        const MemoryUse& use = moment->uses[index];
        std::string text = useLabel(use);
        if (!use.callers.empty())
            text += " ← " + use.callers.front();
        if (use.isAllocated())
            text += fmt::format(" ({}{})", useKindLabel(use.kind),
                                use.asked > use.size ? ", " + bytesText(use.asked) + " asked for" : "");
        table.rows.push_back({grouped(use.size), use.isAllocated() ? grouped(use.allocations) : "", std::move(text)});
    }
    return table;
}

std::vector<RunMoment> momentsOf(const Run& run)
{
    std::vector<RunMoment> moments;
    for (const ProcessMemory& memory : run.memory)
        if (memory.failed)
            moments.insert(memory.failed->isFatal ? moments.begin() : moments.end(),
                           {&memory, &memory.failed->held, true});
    for (const ProcessMemory& memory : run.memory)
        moments.push_back({&memory, &memory.peak});
    return moments;
}

std::string runEndText(const Run& run)
{
    std::string text;
    for (const std::string& word : run.command)
        text += shellQuoted(word) + " ";
    return text + (run.signal ? fmt::format("was ended by signal {}", *run.signal)
                              : fmt::format("exited with status {}", run.exitCode.value_or(0)));
}

std::vector<Fact> factsOf(const MemoryUse& use)
{
    std::vector<Fact> facts{{"Size", memoryText(use.size)}};
    if (use.asked > use.size)
        facts.push_back({"Asked for", memoryText(use.asked)});
    if (use.isAllocated())
        facts.push_back({"Allocations", fmt::format("{}, from {}", grouped(use.allocations), useKindLabel(use.kind))});
    if (!use.callers.empty())
        facts.push_back({"Called by", callersText(use)});
    if (const std::string_view about = explanationOf(use.kind); !about.empty())
        facts.push_back({"About", std::string(about)});
    return facts;
}

} // namespace cuatlas

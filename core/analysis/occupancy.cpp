#include "core/analysis/occupancy.h"

#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <climits>

namespace cuatlas {
namespace {

constexpr int mostRegisters = 255;

int warpsOf(const BlockNeeds& needs)
{
    return std::max((needs.threads + threadsPerWarp - 1) / threadsPerWarp, 1);
}

int blocksByRegisters(const SmLimits& sm, int registers, const BlockNeeds& needs)
{
    return needs.threads > sm.blockCapOf(registers) && needs.threads <= largestBlock
               ? 0
               : sm.warpsAllowedBy(registers) / warpsOf(needs);
}

/// The most that a block can take while `blocks` of them fit; empty where the reserved bytes alone prevent it.
std::optional<Bytes> sharedFor(const SmLimits& sm, int blocks)
{
    const Bytes each = sm.shared / Bytes(blocks) / sm.sharedUnit() * sm.sharedUnit();
    if (each < sm.reservedShared())
        return std::nullopt;
    return std::min(each - sm.reservedShared(), sm.sharedOptIn);
}

int registersFor(const SmLimits& sm, const BlockNeeds& needs, int blocks)
{
    int registers = mostRegisters;
    while (registers > 0 && blocksByRegisters(sm, registers, needs) < blocks)
        --registers;
    return registers;
}

/// Of equals, the largest.
int bestBlockOf(const SmLimits& sm, const Function& kernel, BlockNeeds needs)
{
    if (kernel.requiredBlock)
        return int(std::min<std::uint64_t>(volumeOf(*kernel.requiredBlock), largestBlock));
    const int largest =
        std::max(std::min(kernel.launchBound.value_or(largestBlock), sm.blockCapOf(needs.registers)), 1);
    needs.threads = largest;
    const Occupancy atLargest = occupancyOf(sm, needs);
    const int slots = std::min(atLargest.byShared, atLargest.byBlockSlots);
    const int room = std::min(sm.threads / threadsPerWarp, sm.warpsAllowedBy(needs.registers));
    // Resident warps, and the block that gives them.
    std::pair best(0, largest);
    for (int warps = warpsOf(needs); warps > 0 && best.first < std::min(room, slots * warps); --warps)
        if (const int resident = std::min(room / warps, slots) * warps; resident > best.first)
            best = {resident, std::min(warps * threadsPerWarp, largest)};
    return best.second;
}

} // namespace

int Occupancy::blocks() const
{
    return std::min({byThreads, byRegisters, byShared, byBlockSlots});
}

std::vector<std::string> Occupancy::limitedBy() const
{
    std::vector<std::string> names;
    for (const auto& [allowed, name] : {std::pair(byThreads, "threads"),
                                        {byRegisters, "registers"},
                                        {byShared, "shared memory"},
                                        {byBlockSlots, "block slots"}})
        if (allowed == blocks())
            names.emplace_back(name);
    return names;
}

Occupancy occupancyOf(const SmLimits& sm, const BlockNeeds& needs)
{
    const Bytes taken = alignUp(needs.shared + sm.reservedShared(), sm.sharedUnit());
    const int byShared = taken == 0 ? INT_MAX : int(sm.shared / taken);
    return {.byThreads = needs.threads > largestBlock ? 0 : sm.threads / threadsPerWarp / warpsOf(needs),
            .byRegisters = blocksByRegisters(sm, needs.registers, needs),
            .byShared = needs.shared > sm.sharedOptIn ? 0 : byShared,
            .byBlockSlots = sm.blocks};
}

double residentShare(const SmLimits& sm, const BlockNeeds& needs)
{
    return double(occupancyOf(sm, needs).blocks() * warpsOf(needs) * threadsPerWarp) / sm.threads;
}

std::optional<Saving> savingForNextBlock(const SmLimits& sm, const BlockNeeds& needs)
{
    const Occupancy now = occupancyOf(sm, needs);
    const int blocks = now.blocks();
    const std::optional<Bytes> shared = sharedFor(sm, blocks + 1);
    if (!shared || now.byThreads == blocks || now.byBlockSlots == blocks)
        return std::nullopt;
    return Saving{now.byRegisters == blocks ? needs.registers - registersFor(sm, needs, blocks + 1) : 0,
                  now.byShared == blocks ? needs.shared - *shared : 0};
}

std::string savingText(const Saving& saving)
{
    std::vector<std::string> parts;
    if (saving.registers > 0)
        parts.push_back(counted(Bytes(saving.registers), "register") + " fewer");
    if (saving.shared > 0)
        parts.push_back(bytesText(saving.shared) + " less shared memory");
    return listed(parts) + (parts.size() > 1 ? " give" : " gives") + " one more block.";
}

std::vector<std::string> nextStepsOf(const SmLimits& sm, const BlockNeeds& needs)
{
    std::vector<std::string> steps;
    if (const std::optional<Saving> saving = savingForNextBlock(sm, needs))
        steps.push_back(savingText(*saving));
    if (const int blocks = occupancyOf(sm, needs).blocks(); blocks > 0)
        steps.push_back(
            fmt::format("There is room for {} and {} of shared memory more before a block is lost.",
                        counted(Bytes(std::max(registersFor(sm, needs, blocks) - needs.registers, 0)), "register"),
                        bytesText(*sharedFor(sm, blocks) - needs.shared)));
    return steps;
}

std::optional<Residency> residencyOf(const Module& module, const Function& kernel, const Launch& launch)
{
    const SmLimits* sm = smOf(module, launch);
    const std::optional<Bytes> fixed = staticSharedOf(kernel);
    if (sm == nullptr || !kernel.registers || !fixed || outcomeOf(module, kernel, launch) != LaunchOutcome::Works)
        return std::nullopt;
    Residency residency{sm,
                        {*kernel.registers, *fixed + launch.dynamicShared.value_or(0)},
                        module.relocatable || (!launch.block && !kernel.requiredBlock) ||
                            (!launch.dynamicShared && kernel.usesDynamicShared != false)};
    residency.needs.threads = launch.block ? int(std::min<std::uint64_t>(volumeOf(*launch.block), largestBlock))
                                           : bestBlockOf(*sm, kernel, residency.needs);
    return residency;
}

std::optional<Residency> residencyOf(const Module& module, const Function& kernel)
{
    if (kernel.launches.empty())
        return residencyOf(module, kernel, {});
    std::optional<Residency> lowest;
    bool isBestCase = false;
    for (const Launch& launch : kernel.launches)
        if (const std::optional<Residency> each = residencyOf(module, kernel, launch)) {
            isBestCase |= each->isBestCase;
            lowest = !lowest || each->share() < lowest->share() ? each : lowest;
        }
    if (lowest)
        lowest->isBestCase = isBestCase;
    return lowest;
}

} // namespace cuatlas

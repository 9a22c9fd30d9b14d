#include "core/analysis/occupancy.h"

#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <climits>

namespace cuatlas {
namespace {

constexpr Bytes kib = 1024;
constexpr int mostRegisters = 255;

/// The register file has four parts, and a warp takes its registers from one of them, 256 at a time.
int warpsAllowedBy(int registers)
{
    constexpr int parts = 4;
    constexpr int registersPerPart = 16384;
    const auto perWarp = int(alignUp(Bytes(std::max(registers, 1)) * threadsPerWarp, 256));
    return registersPerPart / perWarp * parts;
}

int warpsOf(const Launch& launch)
{
    return std::max((launch.threads + threadsPerWarp - 1) / threadsPerWarp, 1);
}

/// The most that a block can take while `blocks` of them fit; empty where the reserved bytes alone prevent it.
std::optional<Bytes> sharedFor(const SmLimits& sm, int blocks)
{
    const Bytes each = sm.shared / Bytes(blocks) / sm.sharedUnit() * sm.sharedUnit();
    if (each < sm.reservedShared())
        return std::nullopt;
    return std::min(each - sm.reservedShared(), sm.sharedOptIn);
}

int registersFor(const Launch& launch, int blocks)
{
    int registers = mostRegisters;
    while (registers > 0 && warpsAllowedBy(registers) / warpsOf(launch) < blocks)
        --registers;
    return registers;
}

} // namespace

const SmLimits* smLimitsOf(std::optional<Arch> arch)
{
    // From the CUDA Programming Guide's table of compute capabilities, and cuda_occupancy.h.
    static const std::vector<SmLimits> table{
        {50, 2048, 32, 64 * kib, 48 * kib},
        {52, 2048, 32, 96 * kib, 48 * kib},
        {61, 2048, 32, 96 * kib, 48 * kib},
        {70, 2048, 32, 96 * kib, 96 * kib, "a V100", 80},
        {72, 2048, 32, 96 * kib, 96 * kib},
        {75, 1024, 16, 64 * kib, 64 * kib, "a T4", 40},
        {80, 2048, 32, 164 * kib, 163 * kib, "an A100", 108},
        {86, 1536, 16, 100 * kib, 99 * kib, "an RTX 3090", 82},
        {87, 1536, 16, 164 * kib, 163 * kib},
        {89, 1536, 24, 100 * kib, 99 * kib, "an RTX 4090", 128},
        {90, 2048, 32, 228 * kib, 227 * kib, "an H100 SXM", 132},
        {100, 2048, 32, 228 * kib, 227 * kib, "a B200", 148},
        {103, 2048, 32, 228 * kib, 227 * kib},
        {110, 1536, 24, 228 * kib, 227 * kib},
        {120, 1536, 24, 100 * kib, 99 * kib, "an RTX 5090", 170},
        {121, 1536, 24, 100 * kib, 99 * kib},
    };
    const auto found = std::ranges::find(table, arch ? arch->number : 0, &SmLimits::arch);
    return found != table.end() ? &*found : nullptr;
}

int Occupancy::blocks() const
{
    return std::min({byThreads, byRegisters, byShared, byBlockSlots});
}

std::string Occupancy::limitedBy() const
{
    std::vector<std::string> names;
    for (const auto& [allowed, name] : {std::pair(byThreads, "threads"),
                                        {byRegisters, "registers"},
                                        {byShared, "shared memory"},
                                        {byBlockSlots, "block slots"}})
        if (allowed == blocks())
            names.emplace_back(name);
    return listed(names);
}

Occupancy occupancyOf(const SmLimits& sm, const Launch& launch)
{
    const Bytes taken = alignUp(launch.shared + sm.reservedShared(), sm.sharedUnit());
    const int byShared = taken == 0 ? INT_MAX : int(sm.shared / taken);
    return {.byThreads = launch.threads > largestBlock ? 0 : sm.threads / threadsPerWarp / warpsOf(launch),
            .byRegisters = warpsAllowedBy(launch.registers) / warpsOf(launch),
            .byShared = launch.shared > sm.sharedOptIn ? 0 : byShared,
            .byBlockSlots = sm.blocks};
}

double residentShare(const SmLimits& sm, const Launch& launch)
{
    return double(occupancyOf(sm, launch).blocks() * warpsOf(launch) * threadsPerWarp) / sm.threads;
}

int blockCapOf(int registers)
{
    return std::min(warpsAllowedBy(registers) * threadsPerWarp, largestBlock);
}

std::vector<std::string> nextStepsOf(const SmLimits& sm, const Launch& launch)
{
    const Occupancy now = occupancyOf(sm, launch);
    const int blocks = now.blocks();
    std::vector<std::string> steps;
    if (const auto shared = sharedFor(sm, blocks + 1); shared && now.byThreads > blocks && now.byBlockSlots > blocks) {
        std::vector<std::string> savings;
        if (now.byRegisters == blocks)
            savings.push_back(counted(Bytes(launch.registers - registersFor(launch, blocks + 1)), "register") +
                              " fewer");
        if (now.byShared == blocks)
            savings.push_back(bytesText(launch.shared - *shared) + " less shared memory");
        steps.push_back(fmt::format("With {}, one more block fits.", listed(savings)));
    }
    if (blocks > 0)
        steps.push_back(
            fmt::format("There is room for {} and {} of shared memory more before a block is lost.",
                        counted(Bytes(std::max(registersFor(launch, blocks) - launch.registers, 0)), "register"),
                        bytesText(*sharedFor(sm, blocks) - launch.shared)));
    return steps;
}

std::optional<Bytes> staticSharedOf(const Function& kernel)
{
    const Region* region = findRegion(kernel.regions, Role::StaticShared);
    return region != nullptr ? std::optional(region->used - region->reserved()) : std::nullopt;
}

} // namespace cuatlas

#include "core/model/sm_limits.h"

#include "core/model/region.h"

#include <algorithm>

namespace cuatlas {
namespace {

constexpr Bytes kib = 1024;
constexpr int registersPerSm = 65536;

// From the CUDA Programming Guide's table of compute capabilities, and cuda_occupancy.h.
constexpr SmLimits smTable[]{
    {50, 2048, 32, 64 * kib, 48 * kib},
    {52, 2048, 32, 96 * kib, 48 * kib},
    {53, 2048, 32, 64 * kib, 48 * kib},
    {60, 2048, 32, 64 * kib, 48 * kib, "a P100", 56},
    {61, 2048, 32, 96 * kib, 48 * kib},
    {62, 2048, 32, 64 * kib, 48 * kib},
    {70, 2048, 32, 96 * kib, 96 * kib, "a V100", 80},
    {72, 2048, 32, 96 * kib, 96 * kib},
    {75, 1024, 16, 64 * kib, 64 * kib, "a T4", 40},
    {80, 2048, 32, 164 * kib, 163 * kib, "an A100", 108},
    {86, 1536, 16, 100 * kib, 99 * kib, "an RTX 3090", 82},
    {87, 1536, 16, 164 * kib, 163 * kib},
    {88, 1536, 16, 100 * kib, 99 * kib},
    {89, 1536, 24, 100 * kib, 99 * kib, "an RTX 4090", 128},
    {90, 2048, 32, 228 * kib, 227 * kib, "an H100 SXM", 132},
    {100, 2048, 32, 228 * kib, 227 * kib, "a B200", 148},
    {101, 1536, 24, 228 * kib, 227 * kib},
    {103, 2048, 32, 228 * kib, 227 * kib},
    {110, 1536, 24, 228 * kib, 227 * kib},
    {120, 1536, 24, 100 * kib, 99 * kib, "an RTX 5090", 170},
    {121, 1536, 24, 100 * kib, 99 * kib},
};

/// A warp takes its registers from one part of the register file, 256 at a time.
int warpsIn(int file, int parts, int registers)
{
    return file / parts / int(alignUp(Bytes(std::max(registers, 1)) * threadsPerWarp, 256)) * parts;
}

} // namespace

int SmLimits::warpsAllowedBy(int registers) const
{
    return warpsIn(registersPerSm, arch == 60 ? 2 : 4, registers);
}

int SmLimits::blockCapOf(int registers) const
{
    // On these two Tegra chips a block can have half. sm_60 takes only the blocks that sm_61 would.
    const int file = arch == 53 || arch == 62 ? registersPerSm / 2 : registersPerSm;
    return std::min(warpsIn(file, 4, registers) * threadsPerWarp, largestBlock);
}

std::span<const SmLimits> allSmLimits()
{
    return smTable;
}

const SmLimits* smLimitsOf(std::optional<Arch> arch)
{
    const SmLimits* found = std::ranges::find(smTable, arch ? arch->number : 0, &SmLimits::arch);
    return found != std::end(smTable) ? found : nullptr;
}

Bytes largestSharedOptIn()
{
    return std::ranges::max(smTable, {}, &SmLimits::sharedOptIn).sharedOptIn;
}

} // namespace cuatlas

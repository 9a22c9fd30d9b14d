#include "core/analysis/probe_confirmation.h"

#include <algorithm>

namespace cuatlas {
namespace {

/// Compares the figures of one symbol.
class Comparison {
public:
    Comparison(Confirmation& confirmation, std::optional<std::size_t> kernel, const std::string& symbol)
        : m_confirmation(confirmation), m_kernel(kernel), m_symbol(symbol)
    {
    }

    /// A figure that the map does not know can be neither confirmed nor contradicted.
    void compare(Role role, DriverFigure figure, std::optional<std::int64_t> mapped, std::int64_t driver)
    {
        if (!mapped || *mapped == driver)
            return;
        m_confirmation.disagreements.push_back({m_kernel, role, m_symbol, figure, *mapped, driver});
        m_agrees = false;
    }

    void unknownToDriver(Role role) { m_confirmation.disagreements.push_back({m_kernel, role, m_symbol}); }
    bool agrees() const { return m_agrees; }

private:
    Confirmation& m_confirmation;
    std::optional<std::size_t> m_kernel;
    const std::string& m_symbol;
    bool m_agrees = true;
};

/// The driver gives addresses. The bank starts where most of its variables say that it does.
std::uint64_t baseAddressOf(const Region& bank, const DriverModule& driver)
{
    std::map<std::uint64_t, int> votes;
    for (const Allocation& allocation : bank.allocations)
        if (const auto found = driver.variables.find(allocation.symbol);
            found != driver.variables.end() && found->second)
            ++votes[found->second->address - allocation.offset];
    return votes.empty() ? 0 : std::ranges::max_element(votes, {}, &decltype(votes)::value_type::second)->first;
}

void confirmVariables(const Module& module, const DriverModule& driver, Confirmation& confirmation)
{
    // The driver can be asked only by name, so of two local variables with one name it tells nothing certain.
    std::map<std::string_view, int> uses;
    for (const Region& region : module.regions)
        for (const Allocation& allocation : region.allocations)
            ++uses[allocation.symbol];

    for (const Region& region : module.regions) {
        // The driver places each global variable on its own, so only constants have offsets to compare.
        const bool hasOffsets = region.space == Space::Constant && region.offsetsKnown && !module.relocatable;
        const std::uint64_t base = hasOffsets ? baseAddressOf(region, driver) : 0;
        for (const Allocation& allocation : region.allocations) {
            const auto asked = driver.variables.find(allocation.symbol);
            if (asked == driver.variables.end() || uses[allocation.symbol] > 1)
                continue;
            Comparison comparison(confirmation, std::nullopt, allocation.symbol);
            if (!asked->second) {
                comparison.unknownToDriver(region.role);
                continue;
            }
            comparison.compare(region.role, DriverFigure::Size, allocation.size, std::int64_t(asked->second->size));
            if (hasOffsets)
                comparison.compare(region.role, DriverFigure::Offset, allocation.offset,
                                   std::int64_t(asked->second->address - base));
            if (comparison.agrees())
                confirmation.variables.insert(allocation.symbol);
        }
    }
}

/// The driver leaves the reserved bytes out.
std::optional<std::int64_t> userBytesOf(const Region* region)
{
    if (region == nullptr || region->certainty != Certainty::Exact)
        return std::nullopt;
    return region->used - region->reserved();
}

void confirmKernels(const Module& module, const DriverModule& driver, const DeviceLimits& limits,
                    Confirmation& confirmation)
{
    for (std::size_t index = 0; index < module.kernels.size(); ++index) {
        const Function& kernel = module.kernels[index];
        const auto asked = driver.kernels.find(kernel.symbol);
        if (asked == driver.kernels.end())
            continue;
        Comparison comparison(confirmation, index, kernel.symbol);
        if (!asked->second) {
            comparison.unknownToDriver(Role::Parameters);
            continue;
        }
        const DriverKernel& theirs = *asked->second;
        comparison.compare(Role::User, DriverFigure::Constant, userBytesOf(module.userBank()),
                           std::int64_t(theirs.constant));
        comparison.compare(Role::StaticShared, DriverFigure::Shared,
                           userBytesOf(findRegion(kernel.regions, Role::StaticShared)), std::int64_t(theirs.shared));
        comparison.compare(Role::Stack, DriverFigure::Local, kernel.stack, std::int64_t(theirs.local));
        comparison.compare(Role::Parameters, DriverFigure::Registers, kernel.registers, theirs.registers);
        comparison.compare(Role::Parameters, DriverFigure::Threads, maxThreadsOf(kernel, limits), theirs.maxThreads);
        if (comparison.agrees())
            confirmation.kernels.insert(kernel.symbol);
    }
}

} // namespace

std::optional<int> maxThreadsOf(const Function& kernel, const DeviceLimits& limits)
{
    if (!kernel.registers || limits.warpSize <= 0)
        return std::nullopt;
    // As in cuda_occupancy.h: a warp takes registers in units of 256, from one of four equal parts of the file.
    constexpr Bytes unit = 256;
    constexpr Bytes parts = 4;
    const Bytes perWarp = alignUp(Bytes(std::max(*kernel.registers, 1)) * limits.warpSize, unit);
    const auto byRegisters = int(limits.registersPerBlock / parts / perWarp * parts * limits.warpSize);
    return std::min({byRegisters, limits.threadsPerBlock, kernel.launchBound.value_or(limits.threadsPerBlock)});
}

Confirmation confirm(const Module& module, const DriverModule& driver, const DeviceLimits& limits)
{
    Confirmation confirmation{.driver = &driver};
    if (driver.status == LoadStatus::Loaded) {
        confirmVariables(module, driver, confirmation);
        confirmKernels(module, driver, limits, confirmation);
    }
    // The driver links an object as it loads it, and may then drop variables or add to a kernel's figures.
    if (module.relocatable)
        confirmation.disagreements.clear();
    return confirmation;
}

} // namespace cuatlas

#include "core/model/launch_rules.h"

#include <algorithm>

namespace cuatlas {
namespace {

using Cause = LaunchFault::Cause;

void addShapeFaults(const Function& kernel, const Launch& launch, const SmLimits* sm, std::vector<LaunchFault>& faults)
{
    constexpr std::uint32_t deepestBlock = 64;
    constexpr Dim3 largestGrid{0x7FFF'FFFF, 65535, 65535};
    if ((launch.grid && volumeOf(*launch.grid) == 0) || (launch.block && volumeOf(*launch.block) == 0))
        return faults.push_back({Cause::EmptySide});
    for (std::size_t side = 0; launch.grid && side < 3; ++side) {
        const std::uint32_t blocks = (*launch.grid)[side];
        if (blocks > largestGrid[side])
            faults.push_back({Cause::GridSide, blocks, largestGrid[side]});
        else if (launch.cluster && blocks % std::max((*launch.cluster)[side], 1U) != 0)
            faults.push_back({Cause::ClusterGrid, blocks, (*launch.cluster)[side]});
    }
    if (!launch.block)
        return;
    const std::uint64_t threads = volumeOf(*launch.block);
    const int byRegisters = sm != nullptr && kernel.registers ? sm->blockCapOf(*kernel.registers) : largestBlock;
    if (threads > largestBlock)
        faults.push_back({Cause::Threads, threads, largestBlock});
    else if ((*launch.block)[2] > deepestBlock)
        faults.push_back({Cause::BlockDepth, (*launch.block)[2], deepestBlock});
    else if (kernel.requiredBlock && kernel.requiredBlock != launch.block)
        faults.push_back({Cause::RequiredBlock, threads, volumeOf(*kernel.requiredBlock)});
    else if (const auto bound = std::uint64_t(kernel.launchBound.value_or(largestBlock)); threads > bound)
        faults.push_back({Cause::LaunchBound, threads, bound});
    else if (threads > std::uint64_t(byRegisters))
        faults.push_back({Cause::Registers, threads, std::uint64_t(byRegisters)});
}

/// What holds a block's static and dynamic shared memory together.
struct SharedCeiling {
    Bytes most = 0;
    Cause cause = Cause::SharedPastGpu;
};

SharedCeiling ceilingOf(const Launch& launch, const SmLimits* sm, Bytes fixed)
{
    const Bytes ofGpu = sm != nullptr ? sm->sharedOptIn : largestSharedOptIn();
    const Bytes byDefault = std::max(sharedWithoutOptIn, fixed);
    if (launch.optIn == Launch::OptIn::Unknown || fixed + launch.dynamicShared.value_or(0) > ofGpu)
        return {ofGpu};
    if (launch.optIn != Launch::OptIn::Known)
        return {byDefault, Cause::SharedWithoutOptIn};
    const Bytes asked = fixed + launch.optInBytes;
    if (asked > ofGpu)
        return {byDefault, Cause::OptInPastGpu};
    // An opt-in can lower the limit too, but a source does not show that it comes before the launch.
    return {launch.from == Launch::From::Run ? asked : std::max(asked, byDefault), Cause::SharedPastOptIn};
}

bool isCertain(const Launch& launch, const LaunchFault& fault, Bytes fixed)
{
    if (fault.cause == Cause::SharedWithoutOptIn)
        return launch.optIn == Launch::OptIn::None;
    if (fault.cause == Cause::OptInPastGpu)
        return fixed + launch.optInBytes > launch.roomElsewhere;
    return fault.cause != Cause::SharedPastGpu || fault.asked > launch.roomElsewhere ||
           launch.optIn == Launch::OptIn::None;
}

/// The kernel's static shared memory, and after it the launch's dynamic bytes.
Region sharedOf(const Module& module, const Function& kernel, const Launch& launch)
{
    const Region* known = findRegion(kernel.regions, Role::StaticShared);
    Region region = known != nullptr ? *known : sharedMemory(0, 0, sharedWithoutOptIn);
    region.role = Role::SharedAtLaunch;
    if (known == nullptr || (!launch.dynamicShared && region.certainty == Certainty::Exact))
        region.certainty = Certainty::AtLeast;
    const Bytes reserved = region.reserved();
    const Bytes fixed = region.used - reserved;
    region.limit = reserved + std::max<Bytes>(ceilingOf(launch, smOf(module, launch), fixed).most, 1);
    const auto append = [&](Bytes size, const char* description) {
        if (size == 0)
            return;
        region.allocations.push_back(describedAllocation(AllocationKind::Dynamic, region.used, size, description));
        region.allocations.back().editProvenance().file = launch.file;
        region.allocations.back().editProvenance().line = launch.line;
        region.used += size;
    };
    const Bytes dynamic = launch.dynamicShared.value_or(0);
    const Bytes byDefault = std::min(dynamic, sharedWithoutOptIn - std::min(fixed, sharedWithoutOptIn));
    append(byDefault, byDefault == dynamic ? "dynamic" : "dynamic, within the default 48 KiB");
    append(dynamic - byDefault, "dynamic, past 48 KiB");
    return region;
}

} // namespace

const SmLimits* smOf(const Module& module, const Launch& launch)
{
    return smLimitsOf(launch.gpu ? launch.gpu : module.arch);
}

std::optional<Bytes> staticSharedOf(const Function& kernel)
{
    const Region* region = findRegion(kernel.regions, Role::StaticShared);
    return region != nullptr ? std::optional(region->used - region->reserved()) : std::nullopt;
}

std::vector<LaunchFault> faultsOf(const Module& module, const Function& kernel, const Launch& launch)
{
    std::vector<LaunchFault> faults;
    addShapeFaults(kernel, launch, smOf(module, launch), faults);
    const Bytes fixed = staticSharedOf(kernel).value_or(0);
    const SharedCeiling ceiling = ceilingOf(launch, smOf(module, launch), fixed);
    if (launch.dynamicShared > 0U && fixed + *launch.dynamicShared > ceiling.most)
        faults.push_back({ceiling.cause, fixed + *launch.dynamicShared, ceiling.most});
    return faults;
}

LaunchOutcome outcomeOf(const Module& module, const Function& kernel, const Launch& launch)
{
    if (launch.from == Launch::From::Run && !module.whatIf)
        return launch.error.empty() ? LaunchOutcome::Works : LaunchOutcome::Fails;
    const std::vector<LaunchFault> faults = faultsOf(module, kernel, launch);
    if (faults.empty())
        return LaunchOutcome::Works;
    const auto certain = [&](const LaunchFault& it) {
        return isCertain(launch, it, staticSharedOf(kernel).value_or(0));
    };
    return !launch.isGuarded && std::ranges::any_of(faults, certain) ? LaunchOutcome::Fails : LaunchOutcome::Doubtful;
}

void settleLaunches(Module& module)
{
    for (Function& kernel : module.kernels) {
        kernel.atLaunch = nullptr;
        if (kernel.launches.empty())
            continue;
        const auto gravest = std::ranges::max_element(kernel.launches, {}, [&](const Launch& launch) {
            return std::pair(outcomeOf(module, kernel, launch), launch.dynamicShared);
        });
        const LaunchOutcome outcome = outcomeOf(module, kernel, *gravest);
        if (outcome == LaunchOutcome::Fails || gravest->dynamicShared > 0U)
            kernel.atLaunch = std::make_shared<const AtLaunch>(AtLaunch{std::size_t(gravest - kernel.launches.begin()),
                                                                        outcome == LaunchOutcome::Fails,
                                                                        sharedOf(module, kernel, *gravest)});
    }
}

} // namespace cuatlas

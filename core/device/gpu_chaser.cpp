#include "core/device/gpu_chaser.h"

#include "core/device/kernel_contract.h"
#include "core/device/kernel_images.h"

#include <algorithm>
#include <array>

namespace cuatlas {
namespace {

constexpr std::uint32_t lanes = 32;
constexpr std::size_t startsAt = kernels::chainBytes;
constexpr std::size_t resultsAt = startsAt + lanes * wordBytes;
constexpr std::size_t bufferBytes = resultsAt + (kernels::firstReads + 1) * wordBytes;
/// The driver hands memory out in large blocks, for the kernels and for the buffer.
constexpr Bytes memoryNeeded = 16 << 20;

std::vector<std::uint32_t> chainOf(const Route& route)
{
    std::vector<std::uint32_t> chain(*std::ranges::max_element(route) / wordBytes + 1);
    for (std::size_t i = 0; i < route.size(); ++i)
        chain[route[i] / wordBytes] = route[(i + 1) % route.size()];
    return chain;
}

} // namespace

GpuChaser::GpuChaser(const Driver& driver) : m_driver(driver)
{
    if (kernelFatbin().empty())
        throw ProbeError("This cuatlas-probe was built with no CUDA Toolkit, so it has no probe kernels. "
                         "Build it again where there is an nvcc.");
    if (driver.freeMemory() < memoryNeeded)
        throw ProbeError("The GPU has too little free memory for the probe kernels.");

    m_module = std::make_unique<LoadedModule>(driver, kernelFatbin().data());
    if (!m_module->loaded())
        m_module = std::make_unique<LoadedModule>(driver, portableKernelPtx().c_str());
    driver.check(m_module->result(), "load the probe kernels");
    const std::optional<DriverVariable> chain = m_module->variable("constantChain");
    if (!chain)
        throw ProbeError("The driver does not find the probe kernels' table.");
    m_constantChain = chain->address;
    driver.check(driver.cuMemAlloc_v2(&m_buffer, bufferBytes), "allocate the probe's buffer");
}

GpuChaser::~GpuChaser()
{
    m_driver.cuMemFree_v2(m_buffer);
}

void GpuChaser::upload(ChaseSpace space, const Words& chain)
{
    const cuda::Address target = space == ChaseSpace::Constant ? m_constantChain : m_buffer;
    m_driver.check(m_driver.cuMemcpyHtoD_v2(target, chain.data(), chain.size() * wordBytes), "copy to the GPU");
}

GpuChaser::Words GpuChaser::launch(const char* kernel, const Words& starts, std::size_t resultCount)
{
    cuda::Address startsAddress = m_buffer + startsAt;
    cuda::Address resultsAddress = m_buffer + resultsAt;
    std::array<void*, 3> arguments{&m_buffer, &startsAddress, &resultsAddress};
    m_driver.check(m_driver.cuMemcpyHtoD_v2(startsAddress, starts.data(), starts.size() * wordBytes),
                   "copy to the GPU");
    m_driver.check(m_driver.cuLaunchKernel(m_module->kernel(kernel), 1, 1, 1, starts.size(), 1, 1, 0, nullptr,
                                           arguments.data(), nullptr),
                   "launch a probe kernel");
    // The copy waits for the kernel.
    Words results(resultCount);
    m_driver.check(m_driver.cuMemcpyDtoH_v2(results.data(), resultsAddress, resultCount * wordBytes),
                   "run a probe kernel");
    return results;
}

double GpuChaser::timeChase(ChaseSpace space, const Words& chain, const Words& starts)
{
    constexpr std::array kernelOf{"chaseConstant", "chaseGlobal", "chaseShared"};
    upload(space, chain);
    return double(launch(kernelOf[std::size_t(space)], starts, 1).front()) / kernels::chaseReads;
}

double GpuChaser::chase(ChaseSpace space, const Route& route)
{
    return timeChase(space, chainOf(route), {route.front()});
}

double GpuChaser::diverge(ChaseSpace space, std::uint32_t addresses)
{
    // Each word leads to itself, so every lane stays where it starts.
    Words chain(lanes);
    Words starts(lanes);
    for (std::uint32_t lane = 0; lane < lanes; ++lane) {
        chain[lane] = lane * wordBytes;
        starts[lane] = lane % addresses * wordBytes;
    }
    return timeChase(space, chain, starts);
}

std::vector<std::uint32_t> GpuChaser::firstReads(const Route& route)
{
    // Writing the bank is what empties the constant caches.
    upload(ChaseSpace::Constant, chainOf(route));
    return launch("timeFirstReads", {route.front()}, kernels::firstReads);
}

double GpuChaser::interrupted()
{
    const Words nanoseconds = launch("watchForOtherWork", {0}, 2);
    return double(nanoseconds[1]) / std::max(nanoseconds[0], 1U);
}

} // namespace cuatlas

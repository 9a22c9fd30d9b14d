#pragma once

#include "core/device/chaser.h"
#include "core/device/driver.h"

#include <memory>

namespace cuatlas {

/// Runs the probe kernels in the current context. These are the only kernels that cuatlas ever launches.
class GpuChaser : public Chaser {
public:
    explicit GpuChaser(const Driver& driver);
    ~GpuChaser() override;
    GpuChaser(const GpuChaser&) = delete;
    GpuChaser& operator=(const GpuChaser&) = delete;

    double chase(ChaseSpace space, const Route& route) override;
    double diverge(ChaseSpace space, std::uint32_t addresses) override;
    std::vector<std::uint32_t> firstReads(const Route& route) override;
    double interrupted() override;

private:
    using Words = std::vector<std::uint32_t>;

    void upload(ChaseSpace space, const Words& chain);
    /// One lane for each of `starts`.
    Words launch(const char* kernel, const Words& starts, std::size_t resultCount);
    double timeChase(ChaseSpace space, const Words& chain, const Words& starts);

    const Driver& m_driver;
    std::unique_ptr<LoadedModule> m_module;
    cuda::Address m_constantChain = 0;
    /// The global chain, then the lanes' first offsets, then the results.
    cuda::Address m_buffer = 0;
};

} // namespace cuatlas

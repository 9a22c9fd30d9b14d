#pragma once

#include "core/device/driver_api.h"
#include "core/device/probe_error.h"
#include "core/model/probe.h"

namespace cuatlas {

/// The CUDA driver, opened at run time. Every failure is a ProbeError.
class Driver : public cuda::EntryPoints {
public:
    /// Opens libcuda.so.1, or the library that CUATLAS_DRIVER names, and requires a device.
    Driver();

    ToolkitVersion version() const { return m_version; }
    std::vector<DeviceName> devices() const;
    /// Those that need no context.
    DeviceLimits limitsOf(int ordinal) const;
    /// Of the current context's device.
    Bytes freeMemory() const;

    /// "out of memory (CUDA error 2)"
    std::string describe(cuda::Result result) const;
    /// `action` completes "The driver could not ...".
    void check(cuda::Result result, std::string_view action) const;

    cuda::Device deviceAt(int ordinal) const;

private:
    int attribute(cuda::Device device, cuda::DeviceAttribute which) const;
    void start() const;

    ToolkitVersion m_version = 0;
};

/// Makes a device's context current for as long as it lives.
class CurrentContext {
public:
    CurrentContext(const Driver& driver, int ordinal);
    ~CurrentContext();
    CurrentContext(const CurrentContext&) = delete;
    CurrentContext& operator=(const CurrentContext&) = delete;

private:
    const Driver& m_driver;
    cuda::Device m_device;
};

/// An attempt to load a cubin, a fatbin or PTX text.
class LoadedModule {
public:
    LoadedModule(const Driver& driver, const void* image);
    ~LoadedModule();
    LoadedModule(const LoadedModule&) = delete;
    LoadedModule& operator=(const LoadedModule&) = delete;

    cuda::Result result() const { return m_result; }
    bool loaded() const { return m_result == cuda::Result::Success; }
    std::optional<DriverVariable> variable(const std::string& symbol) const;
    /// Null where the module has none of that name.
    cuda::Function kernel(const std::string& symbol) const;

private:
    const Driver& m_driver;
    cuda::Module m_module = nullptr;
    cuda::Result m_result;
};

} // namespace cuatlas

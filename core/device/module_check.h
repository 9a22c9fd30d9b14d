#pragma once

#include "core/device/driver.h"
#include "core/device/job.h"

namespace cuatlas {

/// Loads the cubin into the current context, asks about it and unloads it. It launches nothing.
DriverModule checkModule(const Driver& driver, const DeviceProbe& device, const ModuleJob& job);

/// The largest __constant__ bank that loads, found by trial.
Bytes usableConstantBytes(const Driver& driver);

} // namespace cuatlas

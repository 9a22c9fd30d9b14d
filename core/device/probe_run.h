#pragma once

#include "core/device/job.h"
#include "core/model/probe.h"

#include <functional>

namespace cuatlas {

/// Called with each step as it begins, in words that follow "while": "measuring the constant cache".
using StepObserver = std::function<void(const std::string&)>;

/// Loads the driver into this process, so only cuatlas-probe calls it. Throws ProbeError where there is nothing to
/// report; a part that fails becomes one of the device's problems.
Probe runProbeJob(const ProbeJob& job, const StepObserver& step);

} // namespace cuatlas

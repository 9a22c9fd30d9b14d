#pragma once

#include "core/compiler/step.h"
#include "core/compiler/trace.h"

namespace cuatlas {

/// The steps that the user's own build has done already, from the files that its trace kept.
class KeptSteps {
public:
    KeptSteps(const Trace& trace, const Journal& journal) : m_trace(trace), m_journal(journal) {}

    /// As `compileDeviceCode`, but with no commands, and with a cubin only where the build's ptxas made one.
    /// Empty where the build did not get as far as the PTX.
    std::optional<StepResult> deviceCode(const CudaCommand& command, const CodeTarget& target) const;
    /// As `scanHostCode`.
    std::optional<StepResult> hostScan(const CudaCommand& command) const;
    /// As `compileForLinkTimeOptimisation`.
    std::optional<StepResult> linkTimeObject(const CudaCommand& command) const;
    /// The source and all that it includes.
    Words filesRead(const CudaCommand& command) const;

private:
    /// A run of that tool for the command, which `fits`.
    const TracedTool* find(const CudaCommand& command, std::string_view tool,
                           const std::function<bool(const TracedTool&)>& fits) const;

    const Trace& m_trace;
    const Journal& m_journal;
};

} // namespace cuatlas

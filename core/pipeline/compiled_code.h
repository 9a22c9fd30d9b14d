#pragma once

#include "core/ptx/variable_order.h"
#include "core/toolchain/nvcc_steps.h"

namespace cuatlas {

/// The map of one file for one architecture, whether ptxas accepted it or not.
struct CompiledCode {
    /// Empty where there is no map; the commands' output then says why.
    std::optional<ObjectCode> code;
    StepResult step;
    /// For a link with -dlto, the real object.
    std::string ltoObject;

    /// Whether it can go into a device link, real or predicted.
    bool linkable() const { return code && code->module.basis != Basis::Log; }
};

/// Both throw InputError. The module has no name yet.
CompiledCode mapSource(const StepContext& context, const NvccCommand& command, const CodeTarget& target);
/// Without a toolkit (`context` is null), it is all predicted and the kernels' registers are not known.
CompiledCode mapPtx(const StepContext* context, NvccCommand command, const std::string& text, std::optional<Arch> arch);

/// The first line of a tool's output that reports an error.
std::string firstErrorIn(std::string_view output);

} // namespace cuatlas

#include "core/source/draft.h"

#include "core/base/input_error.h"
#include "core/compiler/detail_steps.h"
#include "core/ptx/predict_module.h"

#include <algorithm>

namespace cuatlas {

CompiledCode draftOf(const StepContext& context, const CudaCommand& command, const CodeTarget& target)
try {
    const StepResult step = compileUnoptimised(context, command, target);
    ObjectCode code = predictModule(parsePtx(step.file(made::ptx)),
                                    {target.code, context.toolkit.version, command.relocatable, command.debug});
    Module& module = code.module;
    const auto isUnsure = [](const Region& region) { return region.space != Space::Constant; };
    std::erase_if(module.regions, isUnsure);
    for (Function& kernel : module.kernels)
        std::erase_if(kernel.regions, isUnsure);
    // The optimiser drops a table inside a function along with its last read, and keeps all others.
    const auto isInFunction = [](const Allocation& table) { return table.symbol.starts_with("_ZZ"); };
    if (Region* bank = findRegion(module.regions, Role::User);
        bank && std::ranges::any_of(bank->allocations, isInFunction)) {
        if (bank->overflows())
            return {};
        bank->certainty = Certainty::Approximate;
    }
    module.partial = true;
    module.toolkit = context.toolkit.version;
    module.notes.emplace_back("Predicted from a quick compile without optimisation. The real one is still running.");
    return {std::move(code), {.dependencies = step.dependencies}};
} catch (const InputError&) {
    return {};
}

} // namespace cuatlas

#include "core/compiler/kept_steps.h"

#include <algorithm>

namespace cuatlas {

namespace kept = preload::kept;

const TracedTool* KeptSteps::find(const CudaCommand& command, std::string_view tool,
                                  const std::function<bool(const TracedTool&)>& fits) const
{
    const auto runs = m_journal.tools.find(command.traceId);
    if (runs == m_journal.tools.end())
        return nullptr;
    const auto run =
        std::ranges::find_if(runs->second, [&](const TracedTool& each) { return each.name == tool && fits(each); });
    return run == runs->second.end() ? nullptr : &*run;
}

std::optional<StepResult> KeptSteps::deviceCode(const CudaCommand& command, const CodeTarget& target) const
{
    const TracedTool* frontEnd = find(command, "cicc", [&](const TracedTool& run) {
        return run.status == 0 && run.value(kept::source) == command.inputs.front() &&
               Arch::parse(run.value(kept::arch)) == target.source && !run.value(kept::ptx).empty();
    });
    // clang names its PTX after the source and the architecture.
    const std::string source = command.inputs.front().substr(command.inputs.front().rfind('/') + 1);
    const std::string clangStem = "/" + source.substr(0, source.rfind('.')) + "-" + target.code.name();
    const TracedTool* assembly = find(command, "ptxas", [&](const TracedTool& run) {
        const std::string ptx = run.value(kept::ptxPath);
        return run.value(kept::arch) == target.code.name() &&
               (command.isClang ? ptx.find(clangStem) != ptx.npos
                                : frontEnd != nullptr && ptx == frontEnd->value(kept::ptxPath));
    });
    const TracedTool* origin = command.isClang ? assembly : frontEnd;
    if (origin == nullptr)
        return std::nullopt;
    StepResult step{.files = {{made::ptx, m_trace.keptFile(*origin, kept::ptx)},
                              {made::declarations, m_trace.keptFile(*origin, kept::declarations)},
                              {made::moduleId, m_trace.keptFile(*origin, kept::moduleId)},
                              {made::cubin, assembly != nullptr ? m_trace.keptFile(*assembly, kept::cubin) : ""}},
                    .dependencies = filesRead(command)};
    return step.file(made::ptx).empty() ? std::nullopt : std::optional(std::move(step));
}

std::optional<StepResult> KeptSteps::hostScan(const CudaCommand& command) const
{
    const TracedTool* pass = find(command, "cudafe++", [&](const TracedTool& run) {
        return run.status == 0 && run.value(kept::source) == command.inputs.front();
    });
    if (pass == nullptr)
        return std::nullopt;
    return StepResult{.files = {{made::hostArrays, m_trace.keptFile(*pass, kept::hostArrays)},
                                {made::moduleId, m_trace.keptFile(*pass, kept::moduleId)}}};
}

std::optional<StepResult> KeptSteps::linkTimeObject(const CudaCommand& command) const
{
    const TracedTool* compile =
        find(command, "nvcc", [](const TracedTool& run) { return !run.value(kept::object).empty(); });
    if (compile == nullptr)
        return std::nullopt;
    return StepResult{.files = {{made::object, m_trace.keptFile(*compile, kept::object)}}};
}

Words KeptSteps::filesRead(const CudaCommand& command) const
{
    const TracedTool* frontEnd =
        find(command, "cicc", [&](const TracedTool& run) { return run.value(kept::source) == command.inputs.front(); });
    return filesIn(frontEnd != nullptr ? m_trace.keptFile(*frontEnd, kept::lineMarkers) : "", command);
}

} // namespace cuatlas

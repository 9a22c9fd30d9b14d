#include "core/input/formats.h"
#include "core/source/compiled_code.h"

namespace cuatlas {

Snapshot mapPtxText(Job& job, const InputFile& file, const std::string& text)
{
    const BuildSettings& settings = job.request.settings;
    CudaCommand command;
    command.read(settings.extraFlags);
    std::vector<std::optional<Arch>> archs(settings.architectures.begin(), settings.architectures.end());
    if (archs.empty())
        archs.push_back(command.targets.empty() ? std::nullopt : std::optional(command.targets.front().code));

    Snapshot snapshot;
    const std::optional<Toolkit> toolkit = toolkitIfAny(settings.toolkit);
    for (const std::optional<Arch> arch : archs) {
        const auto context = toolkit ? std::optional(StepContext{*toolkit, job.cache, job.stop}) : std::nullopt;
        CompiledCode compiled = mapPtx(context ? &*context : nullptr, command, text, arch);
        compiled.code->module.name = file.name;
        compiled.code->module.input = file.path;
        merge(snapshot, {.modules = {std::move(compiled.code->module)}, .commands = std::move(compiled.step.commands)});
    }
    return snapshot;
}

} // namespace cuatlas

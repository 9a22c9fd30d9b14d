#include "core/input/text_input.h"

#include "core/base/input_error.h"
#include "core/base/text.h"
#include "core/input/report_input.h"
#include "core/log/log.h"
#include "core/ptx/ptx.h"
#include "core/saved/json_reader.h"
#include "core/source/compiled_code.h"

#include <algorithm>

namespace cuatlas {
namespace {

Snapshot mapPtxText(Job& job, const std::string& text)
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
        merge(snapshot, {.modules = {std::move(compiled.code->module)}, .commands = std::move(compiled.step.commands)});
    }
    return snapshot;
}

const char* whyNoMap(const std::string& text)
{
    if (trimmed(text).empty())
        return "it is empty";
    if (contains(text, "Floating point exception"))
        return "the log has no figures. nvlink dies with \"Floating point exception\" when the linked __constant__ "
               "variables pass 65,536 bytes: open the project, or its object files with --link";
    if (trimmed(text).starts_with('{'))
        return "a JSON file that is not a cuatlas report, a compile_commands.json or a probe file";
    if (contains(text, "uses too much"))
        return "the log's limit error is not about constant, shared or parameter memory, and it has no figures";
    if (contains(text, "nvcc") || contains(text, "ptxas"))
        return "the log has no figures and no limit error. Build with --resource-usage, or open the project";
    return "not a CUDA binary, a .cu source, PTX, or a build log with the output of ptxas, nvlink or cuobjdump";
}

Snapshot mapLog(const Job& job, const std::string& text)
{
    const std::vector<Arch>& only = job.request.settings.architectures;
    Snapshot snapshot{.modules = readLog(text)};
    if (snapshot.modules.empty())
        throw InputError(whyNoMap(text));
    // One architecture asked for also says what a log that names none is of.
    if (only.size() == 1 && architecturesOf(snapshot).empty())
        snapshot.modules = readLog(text, only.front());
    std::erase_if(snapshot.modules, [&](const Module& module) { return !job.wants(module.arch); });
    if (snapshot.modules.empty())
        throw InputError("the log has nothing for the architectures asked for");
    return snapshot;
}

} // namespace

Snapshot mapText(Job& job, const std::string& name, const std::string& path, const std::string& text)
{
    if (looksLikeJsonReport(text))
        return mapReportText(job, name, path, text);
    Snapshot snapshot = isPtx(text) ? mapPtxText(job, text) : mapLog(job, text);
    for (Module& module : snapshot.modules) {
        if (module.name.empty())
            module.name = name;
        module.input = path;
    }
    return snapshot;
}

} // namespace cuatlas

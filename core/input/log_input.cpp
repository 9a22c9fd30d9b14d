#include "core/base/input_error.h"
#include "core/base/text.h"
#include "core/input/formats.h"
#include "core/log/log.h"

namespace cuatlas {
namespace {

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

} // namespace

Snapshot mapLog(Job& job, const InputFile& file, const std::string& text)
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
    for (Module& module : snapshot.modules) {
        module.name = module.name.empty() ? file.name : module.name;
        module.input = file.path;
    }
    return snapshot;
}

} // namespace cuatlas

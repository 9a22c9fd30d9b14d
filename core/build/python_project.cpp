#include "core/build/python_project.h"

#include "core/base/text.h"
#include "core/build/cached_scripts.h"

#include <fmt/core.h>

namespace cuatlas {
namespace {

/// PyTorch asks the GPU for its architecture, and the GPU is hidden.
std::string torchArchitectures(const BuildSettings& settings, const Toolkit& toolkit)
{
    std::vector<Arch> archs = settings.architectures;
    if (archs.empty())
        for (const CodeTarget& target : resolveArchKeyword(toolkit, "native"))
            archs.push_back(target.code);
    std::string list;
    for (const Arch arch : archs) {
        std::string number = arch.name().substr(3);
        list += (list.empty() ? "" : ";") + number.insert(std::to_string(arch.number).size() - 1, ".");
    }
    return list;
}

void buildExtensions(ScriptRun& run, const Environment& environment)
{
    if (!run.mayRunRecipes())
        return;
    const std::string python = findProgram("python3");
    const ProcessResult built = run.watch({"python3", "setup.py", "build_ext", "--force", "--build-temp",
                                           run.buildFolder(), "--build-lib", run.buildFolder() + "/lib"},
                                          environment);
    const std::string_view module = after(built.output, "ModuleNotFoundError: No module named '", "'");
    if (!run.lacks(built, "python3") && !built.succeeded() && !module.empty())
        run.fail(fmt::format("its setup.py needs the module {}, which {} does not have. Activate the environment that "
                             "you build in, and run cuatlas there",
                             module, python));
}

} // namespace

Project loadPythonProject(const BuildContext& context, const FolderSurvey& survey)
{
    const BuildSettings& settings = context.settings;
    const Toolkit toolkit = findToolkit(settings.toolkit);
    constexpr const char* archList = "TORCH_CUDA_ARCH_LIST";
    Environment environment;
    if (qEnvironmentVariableIsEmpty(archList))
        environment[archList] = torchArchitectures(settings, toolkit);
    for (const std::string& variable : settings.variables)
        environment[variable.substr(0, variable.find('='))] = after(variable, "=");
    return runBuildScripts(context, toolkit, survey,
                           settings.variables + Words{environment.contains(archList) ? environment[archList] : ""},
                           [&](ScriptRun& run) { buildExtensions(run, environment); });
}

} // namespace cuatlas

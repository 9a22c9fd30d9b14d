#include "core/build/guess.h"

#include "core/base/text.h"
#include "core/build/build_context.h"

#include <QRegularExpression>

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace cuatlas {

std::string switchesForCuda(const std::vector<ProjectOption>& options)
{
    // The best first. GGML_CUDA_GRAPHS is no use while GGML_CUDA is off.
    for (const char* pattern : {"(cuda|nvcc)$", "(gpu|nvidia)s?$", "(cuda|gpu)[_-](support|backend|enabled?)$"}) {
        const QRegularExpression name(pattern, QRegularExpression::CaseInsensitiveOption);
        Words switches;
        for (const ProjectOption& option : options)
            if (!option.onValue.empty() && switches.size() < 3 && QString::fromStdString(option.name).contains(name))
                switches.push_back(fmt::format("--set {}={}", option.name, option.onValue));
        if (!switches.empty())
            return replaced(listed(switches), " and ", " or ");
    }
    return {};
}

void guessFlags(Project& project, const Words& sources, const std::string& folder)
{
    // A project of this size will not compile without its flags, and trying takes long.
    constexpr std::size_t mostGuessed = 20;
    if (std::ranges::any_of(project.unread, [](const Unread& unread) {
            return unread.isLoss() && unread.cause != Unread::Cause::GuessedFlags;
        }))
        return;
    const std::string switches = switchesForCuda(project.choices.options);
    const std::vector<BuildFile> builds = buildsIn(project.root);
    const bool isForeign = !builds.empty() && builds.front().kind == BuildFile::Kind::Other;
    if (sources.empty() && switches.empty())
        return;
    const std::string cause = isForeign           ? "cuatlas cannot ask " + builds.front().name() + " what it compiles"
                              : !switches.empty() ? "its build leaves CUDA out while an option is off"
                                                  : fmt::format("the build in {} does not compile it", project.root);
    const std::string next = isForeign ? "Put `cuatlas build --` before your build command"
                             : !switches.empty()
                                 ? "Turn that on with " + switches
                                 : "Choose what does with --target or --set, or pass --no-project if it needs no flags";
    const bool guesses = !sources.empty() && sources.size() <= mostGuessed;
    const std::string reason = fmt::format("{}{}. {}", cause, guesses ? ", so its flags are guessed" : "", next);
    project.coverage.notBuilt.clear();
    if (!guesses)
        return addNotSeen(project, sources, std::filesystem::path(project.root).filename(), reason);
    for (const std::string& source : sources)
        project.unread.push_back({nameWithin(folder, source), reason, Unread::Cause::GuessedFlags});
    Project guessed = projectFromSources(sources, folder);
    for (CompileUnit& unit : guessed.units)
        unit.hasGuessedFlags = true;
    mergeProject(project, std::move(guessed));
}

} // namespace cuatlas

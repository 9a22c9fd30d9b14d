#include "ui/widgets/dialogs/build_dialog.h"

#include "core/pipeline/user_build.h"
#include "ui/widgets/common/look.h"

namespace cuatlas {
namespace {

struct EndedBuild {
    /// Empty where there is nothing to map.
    std::optional<Request> request;
    std::string failure;
};

} // namespace

BuildDialog::BuildDialog(const Document& document, Opener& opener, Preferences& preferences, QWidget* parent)
    : CommandDialog(CommandUse::Build,
                    {.title = tr("Build with My Command"),
                     .explanation = tr("It runs in that folder as it would in a terminal, and writes what it always "
                                       "writes. cuatlas maps each CUDA compile that it starts, also if it fails."),
                     .examples = tr("Such as make -j -k, cmake --build build or pip install ."),
                     .verb = tr("Build"),
                     .busy = tr("Building…"),
                     .missing = tr("Type the command that you build with.")},
                    document, preferences, parent),
      m_opener(opener), m_preferences(preferences)
{
}

void BuildDialog::stop()
{
    job().cancel();
    setRunning(false);
    say(tr("It was stopped."), false);
}

void BuildDialog::start(const std::vector<std::string>& command, const std::string& directory)
{
    const auto work = [this, command, directory](const std::stop_token& stop) {
        UserBuild build(command, directory);
        const std::string failure = build.run(outputUntil(stop), stop);
        return build.fault().empty() ? EndedBuild{build.request({}), failure} : EndedBuild{{}, build.fault()};
    };
    job().start(work, [this](const EndedBuild& ended) {
        setRunning(false);
        if (!ended.request)
            return say(tr("There is no map: %1.").arg(qs(ended.failure)), true);
        m_preferences.trust(qs(ended.request->paths.front()));
        m_opener.openTrusted(*ended.request);
        // Its errors may be why the user came.
        if (ended.failure.empty())
            return accept();
        say(tr("%1. The window behind has the map of what it compiled.").arg(qs(ended.failure)), true);
    });
}

} // namespace cuatlas

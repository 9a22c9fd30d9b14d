#include "ui/widgets/dialogs/run_dialog.h"

#include "core/pipeline/saved_run.h"
#include "ui/widgets/common/look.h"

namespace cuatlas {

RunDialog::RunDialog(const Document& document, Opener& opener, Preferences& preferences, QWidget* parent)
    : CommandDialog(
          CommandUse::Run,
          {.title = tr("Run My Program"),
           .explanation = tr("It runs in that folder as it would in a terminal, with its kernels on your GPU. "
                             "cuatlas maps its modules, its launches and its device memory."),
           .examples = tr("Such as ./solver input.dat or python3 train.py"),
           .verb = tr("Run"),
           .busy = tr("Running…"),
           .missing = tr("Type the command that starts your program.")},
          document, preferences, parent),
      m_document(document), m_opener(opener)
{
}

void RunDialog::stop()
{
    m_interrupt.request_stop();
    say(tr("Stopping…"), false);
}

void RunDialog::start(const std::vector<std::string>& command, const std::string& directory)
{
    m_interrupt = {};
    const auto work = [this, command, directory, interrupt = m_interrupt](const std::stop_token& stop) {
        const std::stop_callback onClose(stop, [&] { std::stop_source(interrupt).request_stop(); });
        try {
            return runAndSave(command, directory, outputUntil(stop), interrupt.get_token());
        } catch (const std::runtime_error& error) {
            return SavedRun{{}, error.what()};
        }
    };
    job().start(work, [this](const SavedRun& saved) {
        setRunning(false);
        if (saved.path.empty())
            return say(tr("There is no map: %1.").arg(qs(saved.failure)), true);
        Request request = m_document.request();
        std::erase_if(request.paths, isSavedRun);
        request.built = nullptr;
        request.paths.push_back(saved.path);
        m_opener.openTrusted(std::move(request));
        if (saved.failure.empty())
            return accept();
        say(tr("%1. The window behind has the map up to then.").arg(qs(saved.failure)), true);
    });
}

} // namespace cuatlas

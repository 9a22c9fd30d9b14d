#include "ui/widgets/dialogs/opener.h"

#include "core/input/example.h"
#include "core/pipeline/users_caches.h"
#include "core/probe/probe_store.h"
#include "ui/state/budgets.h"
#include "ui/widgets/common/look.h"
#include "ui/widgets/dialogs/build_dialog.h"
#include "ui/widgets/dialogs/run_dialog.h"

#include <QAction>
#include <QClipboard>
#include <QFileDialog>
#include <QGuiApplication>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>

namespace cuatlas {
namespace {

QString absolute(const QString& path)
{
    return QDir::cleanPath(QFileInfo(path).absoluteFilePath());
}

QString folderOf(const QString& path)
{
    return QFileInfo(path).isDir() ? path : QFileInfo(path).path();
}

void fillIn(BuildSettings& given, const BuildSettings& remembered)
{
    const auto fill = [&](auto field) {
        if ((given.*field).empty())
            given.*field = remembered.*field;
    };
    fill(&BuildSettings::toolkit);
    fill(&BuildSettings::architectures);
    fill(&BuildSettings::configuration);
    fill(&BuildSettings::preset);
    fill(&BuildSettings::targets);
    fill(&BuildSettings::extraFlags);
    fill(&BuildSettings::variables);
    // The window never runs a build on the kernel's word alone.
    if (given.consent == BuildConsent::IfFenced)
        given.consent = remembered.consent;
    given.ignoreRecording |= remembered.ignoreRecording;
    given.ignoreProject |= remembered.ignoreProject;
}

} // namespace

Opener::Opener(Document& document, Preferences& preferences, QWidget* window)
    : m_document(document), m_preferences(preferences), m_window(window)
{
    const auto action = [&](const QString& text, const QKeySequence& keys, const auto& slot) {
        return window->addAction(text, keys, this, slot);
    };
    m_folder = action(tr("Open &Folder…"), QKeySequence::Open, [this] { choose(true, {}); });
    m_files = action(tr("&Open Files…"), tr("Ctrl+Shift+O"), [this] { choose(false, {}); });
    m_add = action(tr("&Add Files…"), {}, [this] { choose(false, currentPaths()); });
    m_build = action(tr("Build with &My Command…"), tr("Ctrl+Shift+B"),
                     [this] { (new BuildDialog(m_document, *this, m_preferences, m_window))->open(); });
    m_run = action(tr("Ru&n My Program…"), tr("Ctrl+Shift+R"),
                   [this] { (new RunDialog(m_document, *this, m_preferences, m_window))->open(); });
    for (const JitCache& cache : usersJitCaches())
        m_caches << action(tr("Open the Cache of %1").arg(qs(cache.owner)), {},
                           [this, folder = qs(cache.folder)] { openPaths({folder}); });
    m_example = action(tr("Open the &Example"), {}, [this] { openExample(); });
    m_paste = action(tr("&Paste Build Log"), QKeySequence::Paste, [this] {
        const QMimeData* data = QGuiApplication::clipboard()->mimeData();
        if (data != nullptr && canOpen(*data))
            openData(*data);
        else
            m_document.addProblem({"The clipboard", "it holds no text"});
    });

    connect(&document, &Document::opening, this, [this] { m_exampleJob.cancel(); });
    connect(&document, &Document::buildScriptsAppeared, this, [this] { openPaths(currentPaths()); });
    connect(&document, &Document::buildWanted, this, &Opener::askToBuild);
    connect(&document, &Document::surveyChanged, this, [this](bool fresh) {
        QStringList paths = currentPaths();
        paths.removeIf([](const QString& path) { return !QFileInfo::exists(path); });
        if (fresh && m_document.survey() && !paths.isEmpty()) {
            m_preferences.addRecent(paths);
            emit recentChanged();
        }
    });
}

QStringList Opener::currentPaths() const
{
    QStringList paths;
    for (const std::string& path : m_document.request().paths)
        paths << qs(path);
    return paths;
}

void Opener::openTrusted(Request request, std::string note)
{
    for (std::string& path : request.paths)
        path = absolute(qs(path)).toStdString();
    // A probe file goes with what is open, and does not replace it.
    const auto takeProbe = [this](const std::string& path) {
        if (!isProbeFile(path))
            return false;
        try {
            m_document.setProbe(readProbeFile(path));
        } catch (const std::runtime_error& error) {
            m_document.addProblem({path, error.what()});
        }
        return true;
    };
    // So does a budget file.
    const auto takeBudgets = [this](const std::string& path) {
        if (path.ends_with(".toml"))
            m_document.budgets().setFile(path);
        return path.ends_with(".toml");
    };
    if (std::erase_if(request.paths, takeProbe) + std::erase_if(request.paths, takeBudgets) > 0 &&
        request.paths.empty() && request.texts.empty())
        return;
    if (request.built)
        forgetBuildChoices(request.paths.front());
    if (!request.paths.empty())
        fillIn(request.settings, m_preferences.settingsOf(request.paths.front()));
    request.linkObjects = true;
    m_document.open(std::move(request), std::move(note));
}

void Opener::openPaths(const QStringList& paths)
{
    Request request;
    QStringList untrusted;
    for (const QString& path : paths) {
        request.paths.push_back(path.toStdString());
        if (!m_preferences.trusts(folderOf(path)) && m_document.pipeline().runsBuildScripts(path.toStdString()))
            untrusted << folderOf(path);
    }
    if (untrusted.isEmpty())
        openTrusted(std::move(request));
    else
        askToTrust(untrusted, paths);
}

void Opener::askToTrust(const QStringList& folders, const QStringList& paths)
{
    auto* question = new QMessageBox(m_window);
    question->setAttribute(Qt::WA_DeleteOnClose);
    question->setWindowTitle(tr("Run this project's build scripts?"));
    question->setTextFormat(Qt::PlainText);
    question->setText(tr("To map this project, cuatlas runs its build scripts, as building it would:\n\n%1\n\n"
                         "Go on only if you trust them. The output goes to cuatlas's own cache, and you will not be "
                         "asked again for this folder.")
                          .arg(folders.join('\n')));
    QPushButton* accept = question->addButton(tr("Trust and Open"), QMessageBox::AcceptRole);
    question->addButton(QMessageBox::Cancel);
    question->setDefaultButton(accept);
    connect(accept, &QPushButton::clicked, this, [this, folders, paths] {
        for (const QString& folder : folders)
            m_preferences.trust(folder);
        openPaths(paths);
    });
    question->open();
}

void Opener::forgetBuildChoices(const std::string& project)
{
    const BuildSettings old = m_preferences.settingsOf(project);
    m_preferences.setSettingsOf(project, {.architectures = old.architectures, .consent = old.consent});
}

void Opener::askToBuild()
{
    if (m_buildQuestion)
        return;
    const std::string project = m_document.request().paths.front();
    m_buildQuestion = new QMessageBox(m_window);
    m_buildQuestion->setAttribute(Qt::WA_DeleteOnClose);
    m_buildQuestion->setWindowTitle(tr("Run this project's build?"));
    m_buildQuestion->setTextFormat(Qt::PlainText);
    m_buildQuestion->setText(
        tr("Only a run of its build shows all that this compiles:\n\n%1\n\nIt would run in a copy, with the GPU "
           "hidden, and with no install or test goal. %2")
            .arg(qs(project), canFenceWrites() ? tr("The kernel lets it write only to cuatlas's own cache.")
                                               : tr("This kernel cannot keep it from writing outside that copy.")));
    QPushButton* accept = m_buildQuestion->addButton(tr("Run the Build"), QMessageBox::AcceptRole);
    m_buildQuestion->addButton(tr("Map Without It"), QMessageBox::RejectRole);
    m_buildQuestion->setDefaultButton(accept);
    connect(m_buildQuestion, &QDialog::finished, this, [this, project, accept] {
        BuildSettings settings = m_document.request().settings;
        const bool agrees = std::exchange(m_buildQuestion, nullptr)->clickedButton() == accept;
        settings.consent = agrees ? BuildConsent::Given : BuildConsent::Refused;
        if (agrees) {
            BuildSettings remembered = m_preferences.settingsOf(project);
            remembered.consent = BuildConsent::Given;
            m_preferences.setSettingsOf(project, remembered);
        }
        m_document.changeSettings(settings, m_document.request().link);
    });
    m_buildQuestion->open();
}

void Opener::openExample()
{
    m_exampleJob.start(
        [find = m_document.pipeline().installedToolkits](const std::stop_token&) { return !find().empty(); },
        [this](bool haveToolkit) {
            try {
                const Example example = unpackExample(haveToolkit);
                m_preferences.trust(folderOf(qs(example.path)));
                openTrusted({.paths = {example.path}}, example.note);
            } catch (const std::runtime_error& error) {
                m_document.addProblem({"The example", error.what()});
            }
        });
}

bool Opener::canOpen(const QMimeData& data)
{
    return data.hasUrls() || !data.text().trimmed().isEmpty();
}

void Opener::openData(const QMimeData& data)
{
    if (!data.hasUrls())
        return openTrusted({.texts = {{"Pasted log", data.text().toStdString()}}});
    QStringList paths;
    for (const QUrl& url : data.urls()) {
        if (!url.isLocalFile())
            return m_document.addProblem({url.toDisplayString().toStdString(), "it is not a file on this machine"});
        paths << url.toLocalFile();
    }
    if (!paths.isEmpty())
        openPaths(paths);
}

void Opener::choose(bool folder, const QStringList& alongWith)
{
    auto* dialog = new QFileDialog(m_window, folder ? tr("Open Folder") : tr("Open Files"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(folder ? QFileDialog::Directory : QFileDialog::ExistingFiles);
    dialog->setOption(QFileDialog::ShowDirsOnly, folder);
    connect(dialog, &QFileDialog::filesSelected, this, [this, folder, alongWith](QStringList chosen) {
        // Qt's own dialog also selects the folders that a typed path passes through.
        if (folder)
            chosen = chosen.mid(chosen.size() - 1);
        else
            chosen.removeIf([](const QString& path) { return QFileInfo(path).isDir(); });
        QStringList paths = alongWith + chosen;
        paths.removeDuplicates();
        openPaths(paths);
    });
    dialog->open();
}

QString Opener::labelOf(const QStringList& paths)
{
    const QString first = withoutMnemonic(shortPath(paths.first()));
    return paths.size() == 1 ? first : tr("%1 and %2 more").arg(first, QString::number(paths.size() - 1));
}

} // namespace cuatlas

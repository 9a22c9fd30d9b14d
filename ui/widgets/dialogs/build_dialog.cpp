#include "ui/widgets/dialogs/build_dialog.h"

#include "core/pipeline/user_build.h"
#include "ui/widgets/common/look.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFontDatabase>
#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>

namespace cuatlas {
namespace {

struct EndedBuild {
    /// Empty where there is nothing to map.
    std::optional<Request> request;
    std::string failure;
};

} // namespace

BuildDialog::BuildDialog(const Document& document, Opener& opener, Preferences& preferences, QWidget* parent)
    : QDialog(parent), m_opener(opener), m_preferences(preferences), m_folder(new QLineEdit), m_command(new QLineEdit),
      m_message(plainLabel(tr("It runs in that folder as it would in a terminal, and writes what it always writes. "
                              "cuatlas maps each CUDA compile that it starts, also if it fails."),
                           true)),
      m_output(new QPlainTextEdit)
{
    constexpr int mostLines = 5000;
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Build with My Command"));
    resize(720, 440);
    if (const std::vector<std::string>& paths = document.request().paths; !paths.empty()) {
        const QFileInfo open(qs(paths.front()));
        m_folder->setText(open.isDir() ? open.filePath() : open.path());
        m_command->setText(preferences.buildCommandOf(m_folder->text().toStdString()));
    }
    m_folder->setAccessibleName(tr("Folder"));
    m_command->setAccessibleName(tr("Command"));
    m_command->setPlaceholderText(tr("Such as make -j -k, cmake --build build or pip install ."));
    m_message->setAccessibleName(tr("Outcome"));
    m_message->setWordWrap(true);
    m_output->setAccessibleName(tr("Output"));
    m_output->setReadOnly(true);
    m_output->setMaximumBlockCount(mostLines);
    m_output->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));

    auto* browse = new QPushButton(tr("B&rowse…"));
    browse->setAutoDefault(false);
    connect(browse, &QPushButton::clicked, this, [this] {
        if (const QString folder = QFileDialog::getExistingDirectory(this, tr("Where to Build"), m_folder->text());
            !folder.isEmpty())
            m_folder->setText(folder);
    });
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    m_start = buttons->addButton(tr("Build"), QDialogButtonBox::ActionRole);
    m_start->setDefault(true);
    connect(m_start, &QPushButton::clicked, this, &BuildDialog::startOrStop);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(this, &QDialog::finished, this, [this] { m_job.cancel(); });

    QBoxLayout* folderRow = row();
    folderRow->addWidget(m_folder, 1);
    folderRow->addWidget(browse);
    auto* form = new QFormLayout;
    form->addRow(tr("Folder"), folderRow);
    form->addRow(tr("&Command"), m_command);
    QBoxLayout* layout = column(this, {16, 14, 16, 12}, 10);
    layout->addLayout(form);
    layout->addWidget(m_message);
    layout->addWidget(m_output, 1);
    layout->addWidget(buttons);
    (m_folder->text().isEmpty() ? m_folder : m_command)->setFocus();
}

void BuildDialog::say(const QString& text, bool grave)
{
    m_message->setText(text);
    setStyleFlag(m_message, "grave", grave);
}

void BuildDialog::setRunning(bool running)
{
    m_running = running;
    m_start->setText(running ? tr("Stop") : tr("Build"));
    for (QLineEdit* field : {m_folder, m_command})
        field->setReadOnly(running);
}

void BuildDialog::startOrStop()
{
    if (m_running) {
        m_job.cancel();
        setRunning(false);
        return say(tr("It was stopped."), false);
    }
    const QFileInfo folder(m_folder->text());
    const std::vector<std::string> command = UserBuild::commandOf(m_command->text().toStdString());
    if (!folder.isDir())
        return say(tr("There is no such folder."), true);
    if (command.empty())
        return say(tr("Type the command that you build with."), true);
    const std::string directory = folder.canonicalFilePath().toStdString();
    m_preferences.setBuildCommandOf(directory, m_command->text());
    m_output->clear();
    setRunning(true);
    say(tr("Building…"), false);

    const auto work = [this, command, directory](const std::stop_token& stop) {
        UserBuild build(command, directory);
        const auto show = [&](const std::string& text) {
            m_job.post(stop, [this, text] {
                m_output->moveCursor(QTextCursor::End);
                m_output->insertPlainText(qs(text));
            });
        };
        const std::string failure = build.run(show, stop);
        return build.fault().empty() ? EndedBuild{build.request({}), failure} : EndedBuild{{}, build.fault()};
    };
    m_job.start(work, [this](const EndedBuild& ended) {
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

#include "ui/widgets/dialogs/command_dialog.h"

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

CommandDialog::CommandDialog(CommandUse use, Wording wording, const Document& document, Preferences& preferences,
                             QWidget* parent)
    : QDialog(parent), m_use(use), m_wording(std::move(wording)), m_preferences(preferences), m_folder(new QLineEdit),
      m_command(new QLineEdit), m_message(plainLabel(m_wording.explanation, true)), m_output(new QPlainTextEdit)
{
    constexpr int mostLines = 5000;
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(m_wording.title);
    resize(720, 440);
    if (const std::vector<std::string>& paths = document.request().paths; !paths.empty()) {
        const QFileInfo open(qs(paths.front()));
        m_folder->setText(open.isDir() ? open.filePath() : open.path());
        m_command->setText(preferences.commandOf(m_folder->text().toStdString(), use));
    }
    m_folder->setAccessibleName(tr("Folder"));
    m_command->setAccessibleName(tr("Command"));
    m_command->setPlaceholderText(m_wording.examples);
    m_message->setAccessibleName(tr("Outcome"));
    m_message->setWordWrap(true);
    m_output->setAccessibleName(tr("Output"));
    m_output->setReadOnly(true);
    m_output->setMaximumBlockCount(mostLines);
    m_output->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));

    auto* browse = new QPushButton(tr("B&rowse…"));
    browse->setAutoDefault(false);
    connect(browse, &QPushButton::clicked, this, [this] {
        if (const QString folder =
                QFileDialog::getExistingDirectory(this, tr("Where to %1").arg(m_wording.verb), m_folder->text());
            !folder.isEmpty())
            m_folder->setText(folder);
    });
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    m_start = buttons->addButton(m_wording.verb, QDialogButtonBox::ActionRole);
    m_start->setDefault(true);
    connect(m_start, &QPushButton::clicked, this, &CommandDialog::startOrStop);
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

void CommandDialog::say(const QString& text, bool grave)
{
    m_message->setText(text);
    setStyleFlag(m_message, "grave", grave);
}

void CommandDialog::setRunning(bool running)
{
    m_running = running;
    m_start->setText(running ? tr("Stop") : m_wording.verb);
    for (QLineEdit* field : {m_folder, m_command})
        field->setReadOnly(running);
}

void CommandDialog::startOrStop()
{
    if (m_running)
        return stop();
    const QFileInfo folder(m_folder->text());
    const std::vector<std::string> command = UserBuild::commandOf(m_command->text().toStdString());
    if (!folder.isDir())
        return say(tr("There is no such folder."), true);
    if (command.empty())
        return say(m_wording.missing, true);
    const std::string directory = folder.canonicalFilePath().toStdString();
    m_preferences.setCommandOf(directory, m_use, m_command->text());
    m_output->clear();
    setRunning(true);
    say(m_wording.busy, false);
    start(command, directory);
}

std::function<void(const std::string&)> CommandDialog::outputUntil(const std::stop_token& stop)
{
    return [this, stop](const std::string& text) {
        m_job.post(stop, [this, text] {
            m_output->moveCursor(QTextCursor::End);
            m_output->insertPlainText(qs(text));
        });
    };
}

} // namespace cuatlas

#include "ui/widgets/dialogs/settings_dialog.h"

#include "ui/widgets/common/look.h"
#include "ui/widgets/dialogs/variable_table.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QListWidget>
#include <QProcess>
#include <QPushButton>
#include <QRegularExpression>

namespace cuatlas {
namespace {

/// As QProcess::splitCommand reads it back.
QString commandWord(const std::string& word)
{
    const QString text = qs(word).replace('"', R"(""")");
    return text.contains(' ') ? '"' + text + '"' : text;
}

} // namespace

SettingsDialog::SettingsDialog(const Document& document, QWidget* parent)
    : QDialog(parent), m_toolkit(new QComboBox), m_architectures(new QLineEdit), m_configuration(new QComboBox),
      m_preset(new QComboBox), m_targets(new QListWidget),
      m_variables(new VariableTable(document.latest()->choices.options, document.request().settings.variables)),
      m_flags(new QLineEdit), m_link(new QCheckBox(tr("&Link the given sources and objects together"))),
      m_mayBuild(new QCheckBox(tr("&Run its build in a copy, where only that shows all its compiles"))),
      m_useRecording(new QCheckBox(tr("Use the &commands of my own last build, if one was recorded"))),
      m_useProject(new QCheckBox(tr("Use the flags of the pr&oject that it is in"))),
      m_withoutConsent(document.request().settings.consent == BuildConsent::Ask ? BuildConsent::Ask
                                                                                : BuildConsent::Refused),
      m_message(plainLabel(tr("These are remembered outside the project, and none of its files changes."), true))
{
    setWindowTitle(tr("Project Settings"));
    setMinimumWidth(640);
    const BuildSettings& current = document.request().settings;
    const ProjectChoices& choices = document.latest()->choices;

    QStringList words;
    for (const Arch arch : current.architectures)
        words << qs(arch.name());
    m_architectures->setText(words.join(", "));
    m_architectures->setPlaceholderText(tr("The project's own, or a list such as sm_80, sm_90a"));

    m_configuration->setEditable(true);
    m_configuration->addItems({"", "Release", "RelWithDebInfo", "MinSizeRel", "Debug"});
    m_configuration->setCurrentText(qs(current.configuration));
    m_configuration->lineEdit()->setPlaceholderText(tr("The project's own"));

    m_preset->addItem(tr("None"), QString());
    for (const std::string& preset : choices.presets)
        m_preset->addItem(qs(preset), qs(preset));
    if (m_preset->findData(qs(current.preset)) < 0 && !current.preset.empty())
        m_preset->addItem(qs(current.preset), qs(current.preset));
    m_preset->setCurrentIndex(std::max(m_preset->findData(qs(current.preset)), 0));
    m_preset->setEnabled(m_preset->count() > 1);

    listTargets(choices.targets, current.targets);
    words.clear();
    for (const std::string& flag : current.extraFlags)
        words << commandWord(flag);
    m_flags->setText(words.join(' '));
    m_flags->setPlaceholderText(tr("Passed to nvcc, such as -DTAPS=64 --use_fast_math"));
    m_link->setChecked(document.request().link);
    m_mayBuild->setChecked(current.consent == BuildConsent::Given);
    m_useRecording->setChecked(!current.ignoreRecording);
    m_useProject->setChecked(!current.ignoreProject);
    m_variables->setMinimumHeight(std::min(m_variables->rowCount() + 2, 6) * (fontMetrics().height() + 8));
    m_message->setWordWrap(true);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    connect(buttons, &QDialogButtonBox::accepted, this, &SettingsDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &SettingsDialog::reject);

    auto* form = new QFormLayout(this);
    form->setContentsMargins(18, 18, 18, 14);
    form->setSpacing(10);
    form->addRow(tr("Toolkit"), makeToolkitRow(document));
    const auto addRow = [&](const QString& label, QWidget* field) {
        field->setAccessibleName(QString(label).remove('&'));
        form->addRow(label, field);
    };
    addRow(tr("&Architectures"), m_architectures);
    addRow(tr("Confi&guration"), m_configuration);
    addRow(tr("&Preset"), m_preset);
    addRow(tr("Only these &targets"), m_targets);
    form->setRowVisible(m_targets, m_targets->count() > 0);
    addRow(tr("&Variables"), m_variables);
    addRow(tr("Extra &flags"), m_flags);
    for (QCheckBox* choice : {m_link, m_mayBuild, m_useRecording, m_useProject})
        form->addRow(QString(), choice);
    form->addRow(m_message);
    form->addRow(buttons);

    // A pasted log is not built, so only its architecture can be told.
    if (document.request().paths.empty()) {
        for (int index = 0; index < form->rowCount() - 2; ++index)
            form->setRowVisible(index, form->itemAt(index, QFormLayout::FieldRole)->widget() == m_architectures);
        m_architectures->setPlaceholderText(tr("Such as sm_80"));
        m_message->setText(tr("What the log was compiled for, where it does not say so itself."));
    }
}

QLayout* SettingsDialog::makeToolkitRow(const Document& document)
{
    m_toolkit->setAccessibleName(tr("Toolkit"));
    m_toolkit->addItem(tr("The project's own, or else the default"), QString());
    if (const std::string& folder = document.request().settings.toolkit; !folder.empty())
        chooseToolkit(qs(folder));
    m_toolkitSearch.start([find = document.pipeline().installedToolkits](const std::stop_token&) { return find(); },
                          [this](const std::vector<InstalledToolkit>& toolkits) {
                              for (const InstalledToolkit& toolkit : toolkits) {
                                  const QString folder = qs(toolkit.folder);
                                  if (m_toolkit->findData(folder) < 0)
                                      m_toolkit->addItem({}, folder);
                                  m_toolkit->setItemText(m_toolkit->findData(folder),
                                                         tr("CUDA %1 in %2").arg(qs(toolkit.release), folder));
                              }
                          });

    auto* browse = new QPushButton(tr("&Browse…"));
    browse->setAutoDefault(false);
    connect(browse, &QPushButton::clicked, this, [this] {
        const QString folder = QFileDialog::getExistingDirectory(this, tr("The Folder That Holds bin/nvcc"));
        if (!folder.isEmpty())
            chooseToolkit(folder);
    });
    QBoxLayout* line = row();
    line->addWidget(m_toolkit, 1);
    line->addWidget(browse);
    return line;
}

void SettingsDialog::chooseToolkit(const QString& folder)
{
    if (m_toolkit->findData(folder) < 0)
        m_toolkit->addItem(folder, folder);
    m_toolkit->setCurrentIndex(m_toolkit->findData(folder));
}

void SettingsDialog::listTargets(const std::vector<std::string>& offered, const std::vector<std::string>& chosen)
{
    std::set<std::string> names(offered.begin(), offered.end());
    names.insert(chosen.begin(), chosen.end());
    for (const std::string& name : names)
        (new QListWidgetItem(qs(name), m_targets))
            ->setCheckState(std::ranges::count(chosen, name) > 0 ? Qt::Checked : Qt::Unchecked);
    m_targets->setToolTip(tr("With none ticked, all are mapped."));
    m_targets->setMaximumHeight(6 * fontMetrics().height());
}

QStringList SettingsDialog::architectureWords() const
{
    return m_architectures->text().toLower().split(QRegularExpression("[\\s,;]+"), Qt::SkipEmptyParts);
}

BuildSettings SettingsDialog::settings() const
{
    BuildSettings settings{.toolkit = m_toolkit->currentData().toString().toStdString(),
                           .configuration = m_configuration->currentText().trimmed().toStdString(),
                           .preset = m_preset->currentData().toString().toStdString(),
                           .variables = m_variables->variables(),
                           .consent = m_mayBuild->isChecked() ? BuildConsent::Given : m_withoutConsent,
                           .ignoreRecording = !m_useRecording->isChecked(),
                           .ignoreProject = !m_useProject->isChecked()};
    for (const QString& word : architectureWords())
        if (const std::optional<Arch> arch = Arch::parse(word.toStdString()))
            settings.architectures.push_back(*arch);
    for (int i = 0; i < m_targets->count(); ++i)
        if (m_targets->item(i)->checkState() == Qt::Checked)
            settings.targets.push_back(m_targets->item(i)->text().toStdString());
    for (const QString& flag : QProcess::splitCommand(m_flags->text()))
        settings.extraFlags.push_back(flag.toStdString());
    return settings;
}

bool SettingsDialog::link() const
{
    return m_link->isChecked();
}

void SettingsDialog::accept()
{
    for (const QString& word : architectureWords()) {
        if (Arch::parse(word.toStdString()))
            continue;
        m_message->setText(tr("“%1” is not an architecture. Write it as nvcc does, such as sm_80.").arg(word));
        setStyleFlag(m_message, "grave", true);
        m_architectures->setFocus();
        return;
    }
    QDialog::accept();
}

} // namespace cuatlas

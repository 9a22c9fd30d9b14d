#pragma once

#include "ui/state/document.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QListWidget;

namespace cuatlas {

class VariableTable;

/// Chooses how the open project is built. It changes nothing itself.
class SettingsDialog : public QDialog {
    Q_OBJECT
public:
    SettingsDialog(const Document& document, QWidget* parent);

    BuildSettings settings() const;
    bool link() const;

    /// Stays open, and says why, where an architecture is misspelt.
    void accept() override;

private:
    QLayout* makeToolkitRow(const Document& document);
    void chooseToolkit(const QString& folder);
    void listTargets(const std::vector<std::string>& offered, const std::vector<std::string>& chosen);
    QStringList architectureWords() const;

    QComboBox* m_toolkit;
    QLineEdit* m_architectures;
    QComboBox* m_configuration;
    QComboBox* m_preset;
    QListWidget* m_targets;
    VariableTable* m_variables;
    QLineEdit* m_flags;
    QCheckBox* m_link;
    QCheckBox* m_mayBuild;
    QCheckBox* m_useRecording;
    QCheckBox* m_useProject;
    /// What an empty `m_mayBuild` stands for.
    BuildConsent m_withoutConsent;
    QLabel* m_message;
    LatestJob m_toolkitSearch;
};

} // namespace cuatlas

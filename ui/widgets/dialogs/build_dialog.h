#pragma once

#include "ui/state/latest_job.h"
#include "ui/widgets/dialogs/opener.h"

#include <QDialog>

class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QPushButton;

namespace cuatlas {

/// Runs the build command that the user types, in their own folder, and opens the map of what it compiled.
class BuildDialog : public QDialog {
    Q_OBJECT
public:
    BuildDialog(const Document& document, Opener& opener, Preferences& preferences, QWidget* parent);

private:
    void startOrStop();
    void setRunning(bool running);
    void say(const QString& text, bool grave);

    Opener& m_opener;
    Preferences& m_preferences;
    QLineEdit* m_folder;
    QLineEdit* m_command;
    QLabel* m_message;
    QPlainTextEdit* m_output;
    QPushButton* m_start;
    bool m_running = false;
    LatestJob m_job;
};

} // namespace cuatlas

#pragma once

#include "ui/state/latest_job.h"
#include "ui/widgets/dialogs/opener.h"

#include <QDialog>

class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QPushButton;

namespace cuatlas {

/// Asks for a command of the user's own and its folder, and shows its output as it runs.
class CommandDialog : public QDialog {
    Q_OBJECT
protected:
    struct Wording {
        QString title;
        QString explanation;
        QString examples;
        QString verb;
        QString busy;
        QString missing;
    };

    CommandDialog(CommandUse use, Wording wording, const Document& document, Preferences& preferences, QWidget* parent);

    virtual void start(const std::vector<std::string>& command, const std::string& directory) = 0;
    virtual void stop() = 0;

    /// For the job to call with each piece of output.
    std::function<void(const std::string&)> outputUntil(const std::stop_token& stop);
    void setRunning(bool running);
    void say(const QString& text, bool grave);
    LatestJob& job() { return m_job; }

private:
    void startOrStop();

    CommandUse m_use;
    Wording m_wording;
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

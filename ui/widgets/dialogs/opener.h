#pragma once

#include "ui/state/document.h"
#include "ui/state/preferences.h"

class QAction;
class QMessageBox;
class QMimeData;
class QWidget;

namespace cuatlas {

/// Every way to open something: dialogs, drops, pastes, recent items and the example. It asks before a folder's build
/// scripts first run, and again before its whole build does.
class Opener : public QObject {
    Q_OBJECT
public:
    Opener(Document& document, Preferences& preferences, QWidget* window);

    /// Without asking. Where it has no settings, the project's remembered ones are used.
    void openTrusted(Request request, std::string note = {});
    void openPaths(const QStringList& paths);
    void openExample();
    static bool canOpen(const QMimeData& data);
    /// Files and folders, or else text as a build log.
    void openData(const QMimeData& data);

    QAction* folderAction() const { return m_folder; }
    QAction* filesAction() const { return m_files; }
    QAction* addAction() const { return m_add; }
    QAction* pasteAction() const { return m_paste; }
    QAction* buildAction() const { return m_build; }
    QAction* runAction() const { return m_run; }
    QAction* exampleAction() const { return m_example; }
    /// One for each JIT cache that the user has.
    const QList<QAction*>& cacheActions() const { return m_caches; }

    QList<QStringList> recent() const { return m_preferences.recent(); }
    /// For a menu or a button.
    static QString labelOf(const QStringList& paths);

signals:
    void recentChanged();

private:
    void choose(bool folder, const QStringList& alongWith);
    void askToTrust(const QStringList& folders, const QStringList& paths);
    void askToBuild();
    /// They would keep the project from opening as the user has just built it.
    void forgetBuildChoices(const std::string& project);
    QStringList currentPaths() const;

    Document& m_document;
    Preferences& m_preferences;
    QWidget* m_window;
    QAction* m_folder;
    QAction* m_files;
    QAction* m_add;
    QAction* m_paste;
    QAction* m_build;
    QAction* m_run;
    QAction* m_example;
    QList<QAction*> m_caches;
    QMessageBox* m_buildQuestion = nullptr;
    LatestJob m_exampleJob;
};

} // namespace cuatlas

#pragma once

#include "core/model/settings.h"

#include <QSettings>

namespace cuatlas {

enum class ThemeChoice : std::uint8_t { System, Light, Dark };
enum class CommandUse : std::uint8_t { Build, Run };

/// What is remembered between runs. All of it is in one file of the user's, and none of it in a project.
class Preferences {
public:
    Preferences();

    /// Newest first. Each item is the paths that were opened together.
    QList<QStringList> recent() const;
    void addRecent(const QStringList& paths);

    bool trusts(const QString& folder) const;
    void trust(const QString& folder);

    BuildSettings settingsOf(const std::string& project) const;
    void setSettingsOf(const std::string& project, const BuildSettings& settings);

    /// What the user last typed for it in the window, to build it or to run it.
    QString commandOf(const std::string& project, CommandUse use) const;
    void setCommandOf(const std::string& project, CommandUse use, const QString& command);

    ThemeChoice theme() const;
    void setTheme(ThemeChoice theme);

    /// The command that opens a source file; empty where none was chosen.
    QString editor() const;
    void setEditor(const QString& command);

    /// The saved state of a window or splitter.
    QByteArray layout(const QString& part) const;
    void setLayout(const QString& part, const QByteArray& state);

private:
    QSettings m_file;
};

} // namespace cuatlas

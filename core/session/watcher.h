#pragma once

#include <QFileSystemWatcher>
#include <QTimer>

#include <chrono>
#include <map>
#include <string>
#include <vector>

namespace cuatlas {

/// Watches the dependencies of a snapshot, and says once when a burst of changes to them is over.
class Watcher : public QObject {
    Q_OBJECT
public:
    using Clock = std::chrono::system_clock;

    explicit Watcher(QObject* parent = nullptr);

    /// Replaces what is watched. `readSince` is when the analysis that read these paths began, so that a change made
    /// while it ran counts too. A folder changes when an entry comes or goes. Paths need not exist.
    void watch(const std::vector<std::string>& paths, Clock::time_point readSince = Clock::now());

signals:
    void changed();

private:
    void subscribe();
    void compare();

    QFileSystemWatcher m_system;
    QTimer m_quiet;
    /// For when the system will watch no more files.
    QTimer m_poll;
    /// How each path looked when it was last reported.
    std::map<std::string, std::string> m_stamps;
};

} // namespace cuatlas

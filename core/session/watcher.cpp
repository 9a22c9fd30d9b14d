#include "core/session/watcher.h"

#include "core/system/file_times.h"

#include <QDir>
#include <QSet>

#include <fmt/core.h>

namespace cuatlas {
namespace {

using namespace std::chrono_literals;

/// Differs whenever the contents may. An event alone proves nothing: editors fill folders with files of their own.
std::string stampOf(const std::string& path)
{
    const std::optional<FileStamp> file = fileStamp(path);
    if (!file)
        return "missing";
    if (!file->isFolder)
        return fmt::format("{} {} {}", file->inode, file->size, file->changed.time_since_epoch().count());
    QStringList names = QDir(QString::fromStdString(path)).entryList(QDir::AllEntries | QDir::NoDotAndDotDot);
    names.removeIf([](const QString& name) { return name.endsWith('~') || name.startsWith('#'); });
    return "folder " + std::to_string(qHash(names));
}

QString nearestFolderAbove(const QString& path)
{
    QString folder = QFileInfo(path).absolutePath();
    while (!QFileInfo::exists(folder))
        folder = QFileInfo(folder).absolutePath();
    return folder;
}

} // namespace

Watcher::Watcher(QObject* parent) : QObject(parent)
{
    m_quiet.setSingleShot(true);
    m_quiet.setInterval(15ms);
    m_poll.setInterval(1s);
    connect(&m_system, &QFileSystemWatcher::fileChanged, this, [this] { m_quiet.start(); });
    connect(&m_system, &QFileSystemWatcher::directoryChanged, this, [this] {
        // Other files in the folder may never go quiet, and must not put off the comparison.
        if (!m_quiet.isActive())
            m_quiet.start();
    });
    connect(&m_quiet, &QTimer::timeout, this, &Watcher::compare);
    connect(&m_poll, &QTimer::timeout, this, &Watcher::compare);
}

void Watcher::watch(const std::vector<std::string>& paths, Clock::time_point readSince)
{
    std::map<std::string, std::string> stamps;
    for (const std::string& path : paths) {
        if (const auto known = m_stamps.find(path); known != m_stamps.end()) {
            stamps.insert(*known);
            continue;
        }
        stamps[path] = stampOf(path);
        if (changedSince(path, readSince))
            stamps[path] = "changed while it was read";
    }
    m_stamps = std::move(stamps);
    subscribe();
    m_quiet.start();
}

void Watcher::subscribe()
{
    // The folder above sees a file come back after a rename or a delete, which ends the watch on the file itself.
    QSet<QString> wanted;
    for (const auto& entry : m_stamps) {
        const QString path = QString::fromStdString(entry.first);
        if (QFileInfo::exists(path))
            wanted.insert(path);
        wanted.insert(nearestFolderAbove(path));
    }
    for (const QString& path : m_system.files() + m_system.directories())
        if (!wanted.remove(path))
            m_system.removePath(path);
    if (!wanted.isEmpty() && !m_system.addPaths(wanted.values()).isEmpty())
        m_poll.start();
    else
        m_poll.stop();
}

void Watcher::compare()
{
    subscribe();
    bool differs = false;
    for (auto& [path, stamp] : m_stamps) {
        std::string now = stampOf(path);
        if (now == stamp)
            continue;
        differs = true;
        stamp = std::move(now);
        // The name may lead to another file now, while the watch stays with the old one.
        const QString name = QString::fromStdString(path);
        if (m_system.removePath(name))
            m_system.addPath(name);
    }
    if (differs)
        emit changed();
}

} // namespace cuatlas

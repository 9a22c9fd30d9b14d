#include "core/compiler/cache_eviction.h"

#include <QDateTime>
#include <QDirIterator>
#include <QLockFile>

#include <algorithm>

namespace cuatlas {
namespace {

qint64 sizeOf(const QFileInfo& entry)
{
    if (!entry.isDir())
        return entry.size();
    qint64 total = 0;
    QDirIterator files(entry.filePath(), QDir::Files | QDir::Hidden | QDir::NoSymLinks, QDirIterator::Subdirectories);
    while (files.hasNext())
        total += files.nextFileInfo().size();
    return total;
}

bool removeUnlessInUse(const QFileInfo& entry)
{
    if (!entry.isDir())
        return QFile::remove(entry.filePath());
    QLockFile lock(entry.filePath() + ".lock");
    lock.setStaleLockTime(0);
    return lock.tryLock() && QDir(entry.filePath()).removeRecursively();
}

} // namespace

void evictFrom(const std::string& cacheFolder)
{
    const QString root = QString::fromStdString(cacheFolder);
    const auto folders = QDir::Dirs | QDir::NoDotAndDotDot;
    // What a killed process left behind.
    for (const QFileInfo& scratch : QDir(root + "/scratch").entryInfoList(folders))
        if (scratch.lastModified() < QDateTime::currentDateTime().addDays(-1))
            removeUnlessInUse(scratch);

    bool isSet = false;
    const qint64 mebibytes = qEnvironmentVariableIntValue("CUATLAS_CACHE_MIB", &isSet);
    qint64 room = (isSet ? mebibytes : 1024) * 1024 * 1024;

    QFileInfoList entries = QDir(root + "/results").entryInfoList(QDir::Files, QDir::Unsorted) +
                            QDir(root + "/projects").entryInfoList(folders, QDir::Unsorted);
    std::vector<std::pair<qint64, qsizetype>> byUse;
    byUse.reserve(std::size_t(entries.size()));
    for (qsizetype index = 0; index < entries.size(); ++index)
        byUse.emplace_back(entries[index].lastModified().toMSecsSinceEpoch(), index);
    std::ranges::sort(byUse, std::greater());
    for (const auto& [time, index] : byUse) {
        room -= sizeOf(entries[index]);
        if (room < 0)
            removeUnlessInUse(entries[index]);
    }
}

} // namespace cuatlas

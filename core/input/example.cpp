#include "core/input/example.h"

#include "core/system/save_file.h"

#include <QCryptographicHash>
#include <QDirIterator>
#include <QSettings>
#include <QStandardPaths>

#include <ostream>
#include <stdexcept>

namespace cuatlas {
namespace {

QByteArray contentsOf(const QString& path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

QString digestOf(const QByteArray& contents)
{
    return QCryptographicHash::hash(contents, QCryptographicHash::Sha256).toHex();
}

void write(const QString& path, const QByteArray& contents)
{
    QDir().mkpath(QFileInfo(path).path());
    saveFile(path.toStdString(), [&](std::ostream& out) { out.write(contents.data(), contents.size()); });
}

std::string unpack(const QString& folder)
{
    const QDir cache(QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + "/cuatlas");
    // What we last wrote, so that a new release replaces only the files that nobody has edited.
    QSettings written(cache.filePath("example.ini"), QSettings::IniFormat);
    for (QDirIterator files(":/" + folder, QDir::Files, QDirIterator::Subdirectories); files.hasNext();) {
        const QString name = QDir(":/").relativeFilePath(files.next());
        const QString target = cache.filePath(name);
        const QByteArray ours = contentsOf(files.filePath());
        const QByteArray theirs = contentsOf(target);
        if (theirs == ours || (QFile::exists(target) && written.value(name) != digestOf(theirs)))
            continue;
        write(target, ours);
        written.setValue(name, digestOf(ours));
    }
    return cache.filePath(folder).toStdString();
}

} // namespace

Example unpackExample(bool haveToolkit)
{
    if (haveToolkit)
        return {.path = unpack("example")};
    return {.path = unpack("example-prebuilt") + "/ocean.fatbin",
            .note = "No CUDA Toolkit was found, so this is a prebuilt copy of the example. With nvcc on PATH, cuatlas "
                    "also maps projects from their sources, maps builds that fail, and follows your edits."};
}

} // namespace cuatlas

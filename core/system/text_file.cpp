#include "core/system/text_file.h"

#include "core/base/input_error.h"
#include "core/base/limits.h"

#include <QFileInfo>
#include <QTextStream>

namespace cuatlas {

std::string readTextFile(const std::string& path)
{
    QFile file(QString::fromStdString(path));
    // Opening a pipe would wait for a writer.
    if (const QFileInfo info(file); info.exists() && !info.isFile())
        throw InputError("not a regular file");
    if (!file.open(QIODevice::ReadOnly))
        throw InputError(file.errorString().toStdString());
    if (Bytes(file.size()) > largestText)
        throw InputError(textTooLarge);
    const qint64 size = file.size();
    std::string text = QTextStream(&file).readAll().toStdString();
    // A log may still grow, and is then mapped as far as it goes.
    if (file.size() < size)
        throw ChangedWhileRead();
    return text;
}

std::string decodedText(const std::string& bytes)
{
    return QTextStream(QByteArray::fromStdString(bytes)).readAll().toStdString();
}

std::string contentsIfAny(const std::string& path)
{
    QFile file(QString::fromStdString(path));
    return QFileInfo(file).isFile() && file.open(QIODevice::ReadOnly) ? file.readAll().toStdString() : std::string();
}

} // namespace cuatlas

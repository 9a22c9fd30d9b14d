#include "core/pipeline/probe_store.h"

#include "core/pipeline/save_file.h"
#include "core/probe/probe_error.h"
#include "core/probe/probe_file.h"

#include <QFileInfo>

#include <ostream>

namespace cuatlas {

bool isProbeFile(const std::string& path)
{
    // Looking into a pipe would take its first bytes from whoever reads it next.
    QFile file(QString::fromStdString(path));
    return QFileInfo(file).isFile() && file.open(QIODevice::ReadOnly) &&
           looksLikeProbeFile(file.read(256).toStdString());
}

ProbePtr readProbeFile(const std::string& path)
{
    constexpr qint64 largestFile = 256 << 20;
    QFile file(QString::fromStdString(path));
    if (!file.open(QIODevice::ReadOnly))
        throw ProbeError("It cannot be read: " + file.errorString().toStdString() + ".");
    if (file.size() > largestFile)
        throw ProbeError("It is not a probe file: it is larger than 256 MiB.");
    const QByteArray text = file.read(QFileInfo(file).isFile() ? file.size() : largestFile);
    auto probe = std::make_shared<Probe>(parseProbeFile({text.data(), std::size_t(text.size())}));
    if (probe->devices.empty())
        throw ProbeError("The probe file only lists devices. Make it without --list.");
    probe->storedIn = path;
    return probe;
}

void saveProbeFile(const std::string& path, const Probe& probe)
{
    saveFile(path, [&](std::ostream& out) { out << probeFileText(probe); });
}

} // namespace cuatlas

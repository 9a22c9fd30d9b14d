#include "core/probe/probe_store.h"

#include "core/device/probe_error.h"
#include "core/device/probe_file.h"
#include "core/system/save_file.h"

#include <QFileInfo>

#include <ostream>

#include <fcntl.h>

#include <system_error>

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
    // A pipe is read if it has a writer, and not waited on if it has none.
    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    QFile file;
    if (descriptor < 0 || fcntl(descriptor, F_SETFL, 0) != 0 ||
        !file.open(descriptor, QIODevice::ReadOnly, QFile::AutoCloseHandle))
        throw ProbeError("It cannot be read: " + std::generic_category().message(errno) + ".");
    if (file.size() > largestFile)
        throw ProbeError("It is not a probe file: it is larger than 256 MiB.");
    const QByteArray text = file.read(file.isSequential() ? largestFile : file.size());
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

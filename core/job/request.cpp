#include "core/job/request.h"

#include "core/base/text.h"

#include <QDir>

namespace cuatlas {

std::string titleOf(const Request& request)
{
    const std::size_t count = request.paths.size() + request.texts.size();
    if (count == 0)
        return {};
    const std::string first =
        request.paths.empty()
            ? request.texts.front().name
            : QFileInfo(QDir::cleanPath(QDir().absoluteFilePath(QString::fromStdString(request.paths.front()))))
                  .fileName()
                  .toStdString();
    return count == 1 ? first : first + " and " + grouped(count - 1) + " more";
}

} // namespace cuatlas

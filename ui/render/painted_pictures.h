#pragma once

#include "core/export/export.h"

#include <QImage>

namespace cuatlas {

/// These need a QGuiApplication, and may run on any thread.
extern const PictureWriter paintedPictures;
QImage exportImage(const Snapshot& snapshot, const ExportOptions& options);

} // namespace cuatlas

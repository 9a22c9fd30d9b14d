#pragma once

#include "core/export/picture_options.h"
#include "ui/render/drawing.h"

#include <QImage>

#include <functional>
#include <iosfwd>

// What a picture is painted on. It needs a QGuiApplication, on any platform, and no widget.

namespace cuatlas {

/// Fills `page`, which lies inside the margins. The painter has the picture's font.
using Painting = std::function<void(QPainter& painter, const QRectF& page, const Theme& theme)>;

// These throw as `checkPicture` does.
QImage imageOf(const Painting& painting, const PictureOptions& options);
void writePng(std::ostream& out, const Painting& painting, const PictureOptions& options);
void writeSvg(std::ostream& out, const Painting& painting, const PictureOptions& options, const std::string& title);

/// Cuts a band off `rest`, and a gap after it.
QRectF takeTop(QRectF& rest, qreal height, qreal gap);
QRectF takeBottom(QRectF& rest, qreal height, qreal gap);
QRectF takeLeft(QRectF& rest, qreal width, qreal gap);

} // namespace cuatlas

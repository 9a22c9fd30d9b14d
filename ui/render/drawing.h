#pragma once

#include "ui/render/theme.h"

#include <QPainter>

// What all painters are made of. Patterns are plain lines, so that they stay sharp on any paint device.

namespace cuatlas {

inline QString qs(std::string_view text)
{
    return QString::fromUtf8(text.data(), qsizetype(text.size()));
}

/// With a replacement character for what an SVG file cannot hold, such as control characters.
QString drawable(QString text);

/// "24,576 B".
QString shortBytes(Bytes size);

QFont scaledFont(QFont font, qreal factor, bool bold = false);

/// One line, cut short with an ellipsis to fit. Returns the width that it took.
qreal paintText(QPainter& painter, const QRectF& rect, const QString& text, const QColor& color,
                Qt::Alignment alignment = Qt::AlignLeft, Qt::TextElideMode elide = Qt::ElideRight);

/// The category's colour and pattern.
void paintCategory(QPainter& painter, const QRectF& rect, Category category, const Theme& theme, qreal radius = 0);
/// The stripes of bytes past a limit.
void paintOverflow(QPainter& painter, const QRectF& rect);

} // namespace cuatlas

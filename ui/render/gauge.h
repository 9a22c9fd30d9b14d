#pragma once

#include "core/present/headline.h"
#include "ui/render/drawing.h"

namespace cuatlas {

/// A letter on a disc.
void paintSign(QPainter& painter, const QRectF& rect, const QString& letter, const QColor& color, const Theme& theme);
/// A shape as well as a colour: a tick, a cross, "!" or "?".
void paintFitSign(QPainter& painter, const QRectF& rect, Fit fit, const Theme& theme);

/// The bar alone. Past the limit its scale grows, and a line marks where the limit is. A notch marks `budget`, the
/// most that the team lets `used` be, and the bytes past it are hatched.
void paintGauge(QPainter& painter, const QRectF& rect, const Gauge& gauge, const Theme& theme,
                std::optional<Bytes> budget = {});

qreal headlineHeight(const QFont& font);
void paintHeadline(QPainter& painter, const QRectF& rect, const Headline& headline, const Theme& theme);

} // namespace cuatlas

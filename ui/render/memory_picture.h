#pragma once

#include "core/present/run_words.h"
#include "ui/render/drawing.h"

namespace cuatlas {

/// A run's device memory at one moment, under its headline.
void paintMemoryPicture(QPainter& painter, const QRectF& page, const RunMoment& moment, const Theme& theme);

} // namespace cuatlas

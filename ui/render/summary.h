#pragma once

#include "ui/render/gauge.h"

namespace cuatlas {

/// All on one page: the verdict, the maps of its module, what is nearest to a limit, and the gravest findings.
void paintSummary(QPainter& painter, const QRectF& page, const Snapshot& snapshot, const Headline& headline,
                  const Theme& theme);

} // namespace cuatlas

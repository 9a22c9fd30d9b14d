#pragma once

#include "core/treemap/diff_map.h"
#include "ui/render/tiles.h"

// A diff's treemap. Gains are orange and losses blue, what came or went is hatched, and each tile says its sign, so
// it reads the same in grey.

namespace cuatlas {

QColor colorOf(Change change, const Theme& theme);

void paintDiffTiles(QPainter& painter, const DiffTree& map, const std::vector<Tile>& tiles, const Theme& theme);
void paintDiffLegend(QPainter& painter, const QRectF& rect, const Theme& theme);

/// The answer, the treemap of the gravest change and the legend, on whatever device the painter has.
void paintDiffPicture(QPainter& painter, const QRectF& page, const Diff& diff, const DiffMapSpec& spec,
                      const Theme& theme);

} // namespace cuatlas

#pragma once

#include "core/treemap/layout.h"
#include "ui/render/drawing.h"

#include <functional>

namespace cuatlas {

constexpr qreal cornerRadius = 3;
constexpr qreal textInset = 5;

QRectF toQRect(const Rect& rect);

/// The layout whose headings suit `font`.
std::vector<Tile> tilesFor(const Tree& tree, const Zoom& zoom, const QRectF& bounds, const QFont& font);

/// A tile that is `dimmed` loses its colour and keeps its label.
void paintTiles(QPainter& painter, const Tree& tree, const std::vector<Tile>& tiles, const Theme& theme,
                const std::function<bool(const Tile&)>& dimmed = {});

/// One line of what the tree's colours and patterns mean.
void paintLegend(QPainter& painter, const QRectF& rect, const Tree& tree, const Theme& theme);

} // namespace cuatlas

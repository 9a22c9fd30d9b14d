#pragma once

#include "core/treemap/layout.h"
#include "core/treemap/map.h"
#include "ui/render/canvas.h"
#include "ui/render/gauge.h"

namespace cuatlas {

/// What a picture of one map shows.
struct Picture {
    const Snapshot& snapshot;
    Headline headline;
    MapSpec spec;
    const Tree& tree;
    Zoom zoom;
    /// Of what was mapped. It heads the code's map, which is of no one place.
    std::string title;
};

/// Verdict, gauge, title, treemap, address strip and legend.
void paintPicture(QPainter& painter, const QRectF& page, const Picture& picture, const Theme& theme);

/// Its title, and its tiles under that.
void paintTitledMap(QPainter& painter, QRectF area, const Picture& picture, const QString& title, const Theme& theme);

/// The legend and the program's name, taken off the bottom of `rest`.
void paintFoot(QPainter& painter, QRectF& rest, const Tree& legend, const Theme& theme);

} // namespace cuatlas

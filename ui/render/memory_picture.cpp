#include "ui/render/memory_picture.h"

#include "core/treemap/memory_map.h"
#include "ui/render/picture.h"
#include "ui/render/tiles.h"

namespace cuatlas {

void paintMemoryPicture(QPainter& painter, const QRectF& page, const RunMoment& moment, const Theme& theme)
{
    QRectF rest = page;
    const QFont font = painter.font();
    painter.setFont(scaledFont(font, 1.4, true));
    paintText(painter, takeTop(rest, QFontMetricsF(painter.font()).height(), 6), qs(moment.headline()),
              moment.isFailure ? theme.over : theme.text);
    painter.setFont(font);
    paintText(painter, takeTop(rest, QFontMetricsF(font).height(), 14), qs(moment.summary()), theme.muted);
    const Tree tree = treeOf(*moment.moment, moment.title());
    paintFoot(painter, rest, tree, theme);
    paintTiles(painter, tree, tilesFor(tree, {}, rest, font), theme);
}

} // namespace cuatlas

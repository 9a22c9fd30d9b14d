#include "ui/render/picture.h"

#include "ui/render/strip.h"
#include "ui/render/tiles.h"

namespace cuatlas {
namespace {

QString titleOf(const Picture& picture)
{
    QStringList parts{qs(picture.spec.code ? picture.title : placeLabel(picture.snapshot, picture.spec.place))};
    for (const NodeId id : picture.tree.pathTo(picture.zoom.group))
        parts << qs(picture.tree[id].label);
    if (picture.zoom.skipped > 0)
        parts << "smaller items";
    return parts.join(" › ");
}

} // namespace

void paintPicture(QPainter& painter, const QRectF& page, const Picture& picture, const Theme& theme)
{
    QRectF rest = page;
    // Code has no limit and no addresses.
    if (!picture.spec.code)
        paintHeadline(painter, takeTop(rest, headlineHeight(painter.font()), 20), picture.headline, theme);
    paintFoot(painter, rest, picture.tree, theme);
    if (!picture.spec.code)
        Strip(picture.tree, picture.zoom.group)
            .paint(painter, takeBottom(rest, Strip::height(painter.font()), 6), theme);
    paintTitledMap(painter, rest, picture, titleOf(picture), theme);
}

void paintTitledMap(QPainter& painter, QRectF area, const Picture& picture, const QString& title, const Theme& theme)
{
    const QFont font = painter.font();
    const Tree& tree = picture.tree;
    QRectF line = takeTop(area, QFontMetricsF(font).height(), 6);
    // Each kernel has a limit of its own, so their sum would mean nothing.
    const bool adds =
        picture.spec.code || picture.spec.space == Space::Global || tree[picture.zoom.group].region != nullptr;
    if (adds && picture.zoom.skipped == 0 && tree[Tree::root].isGroup())
        line.setRight(
            line.right() - 12 -
            paintText(painter, line, shortBytes(tree.usedBy(picture.zoom.group)), theme.muted, Qt::AlignRight));
    painter.setFont(scaledFont(font, 1, true));
    paintText(painter, line, title, theme.text, Qt::AlignLeft, Qt::ElideMiddle);
    painter.setFont(font);
    if (tree[Tree::root].isGroup())
        paintTiles(painter, tree, tilesFor(tree, picture.zoom, area, font), theme);
    else
        paintText(painter, area, qs(whyEmpty(picture.snapshot, picture.spec)), theme.muted, Qt::AlignHCenter);
}

void paintFoot(QPainter& painter, QRectF& rest, const Tree& legend, const Theme& theme)
{
    QRectF foot = takeBottom(rest, QFontMetricsF(painter.font()).height(), 10);
    foot.setRight(foot.right() - 12 - paintText(painter, foot, "cuatlas", theme.muted, Qt::AlignRight));
    paintLegend(painter, foot, legend, theme);
}

} // namespace cuatlas

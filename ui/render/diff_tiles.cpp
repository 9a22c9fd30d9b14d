#include "ui/render/diff_tiles.h"

#include "core/present/diff_words.h"

#include <cmath>

namespace cuatlas {
namespace {

void paintChange(QPainter& painter, const QRectF& rect, Change change, const Theme& theme)
{
    const QColor fill = colorOf(change, theme);
    painter.setPen(Qt::NoPen);
    painter.setBrush(fill);
    painter.drawRoundedRect(rect, cornerRadius, cornerRadius);
    if (change != Change::Came && change != Change::Went)
        return;
    const qreal step = rect.height() < 20 ? 4 : 9;
    painter.setPen(
        QPen(mixed(fill, change == Change::Came ? Qt::white : Qt::black, 0.35F), 1.5, Qt::SolidLine, Qt::FlatCap));
    // Each line is cut to the tile here, since an SVG ignores the painter's clip.
    for (int index = 1; index * step < rect.width() + rect.height(); ++index) {
        const qreal reach = index * step;
        const qreal left = std::max(reach - rect.height(), 0.0);
        const qreal right = std::min(reach, rect.width());
        const auto at = [&](qreal x) {
            return QPointF(change == Change::Came ? rect.left() + x : rect.right() - x, rect.top() + reach - x);
        };
        painter.drawLine(at(left), at(right));
    }
}

} // namespace

QColor colorOf(Change change, const Theme& theme)
{
    return theme.palette().colorOf(change);
}

void paintDiffTiles(QPainter& painter, const DiffTree& map, const std::vector<Tile>& tiles, const Theme& theme)
{
    const QFontMetricsF metrics(painter.font());
    for (const Tile& tile : tiles) {
        const DiffMark mark = markOf(map, tile);
        const QRectF rect = toQRect(tile.rect);
        const QRectF face(rect.topLeft() + QPointF(1, 1), (rect.size() - QSizeF(2, 2)).expandedTo({1, 1}));
        const QString label = qs(tileLabel(map.tree, tile));
        const QString growth = qs(withSign(mark.growth) + " B");
        QRectF line(face.left() + textInset, face.top() + 3, face.width() - 2 * textInset, metrics.height());
        if (tile.shape == Tile::Shape::Frame) {
            const bool nested = map.tree.pathTo(tile.node).size() % 2 == 1;
            painter.setPen(Qt::NoPen);
            painter.setBrush(nested ? mixed(theme.sunken, theme.muted, 0.16F) : theme.sunken);
            painter.drawRoundedRect(face, cornerRadius + 1, cornerRadius + 1);
            const qreal taken = paintText(painter, line, label, theme.text, Qt::AlignLeft, Qt::ElideMiddle);
            if (taken + metrics.horizontalAdvance(growth) + 2 * textInset <= line.width())
                paintText(painter, line, growth, theme.muted, Qt::AlignRight);
            continue;
        }
        paintChange(painter, face, mark.change, theme);
        if (line.width() < 26 || line.bottom() > face.bottom())
            continue;
        const QColor ink = inkOn(colorOf(mark.change, theme));
        paintText(painter, line, label, ink);
        // A figure is shown whole or not at all.
        for (const QString& text : {growth, qs(changeLabel(mark.change))}) {
            line.translate(0, line.height());
            if (line.bottom() <= face.bottom() && metrics.horizontalAdvance(text) <= line.width())
                paintText(painter, line, text, ink);
        }
    }
}

void paintDiffLegend(QPainter& painter, const QRectF& rect, const Theme& theme)
{
    constexpr qreal side = 12;
    QRectF rest = rect;
    for (const Change change : {Change::Grew, Change::Came, Change::Shrank, Change::Went}) {
        const QRectF swatch(std::round(rest.left()), std::round(rest.center().y() - side / 2), side, side);
        paintChange(painter, swatch, change, theme);
        rest.setLeft(swatch.right() + 5);
        rest.setLeft(rest.left() + paintText(painter, rest, qs(changeLabel(change)), theme.muted) + 14);
    }
    paintText(painter, rest, "Area is the bytes gained or lost", theme.muted, Qt::AlignRight);
}

void paintDiffPicture(QPainter& painter, const QRectF& page, const Diff& diff, const DiffMapSpec& spec,
                      const Theme& theme)
{
    const DiffSummary summary = summaryOf(diff);
    const QFont font = painter.font();
    QRectF rest = page;
    const auto paintLine = [&](const std::string& text, const QColor& color, qreal scale) {
        painter.setFont(scaledFont(font, scale, scale > 1));
        const qreal height = QFontMetricsF(painter.font()).height() + 5;
        paintText(painter, {rest.topLeft(), QSizeF(rest.width(), height)}, qs(text), color, Qt::AlignLeft,
                  Qt::ElideMiddle);
        rest.setTop(rest.top() + (text.empty() ? 0 : height));
    };
    paintLine(diff.beforeName + " → " + diff.afterName, theme.muted, 1);
    paintLine(summary.headline, summary.fit == Fit::Over ? theme.over : theme.text, 1.55);
    paintLine(summary.scope, theme.muted, 1);
    paintLine(summary.responsible, theme.text, 1);

    rest.setTop(rest.top() + 8);
    paintLine("What changed: " + std::string(diffSpaceLabel(spec.space)) + (spec.only ? ", " + spec.only->name() : ""),
              theme.muted, 1);

    const qreal legendHeight = QFontMetricsF(font).height();
    paintDiffLegend(painter, rest.adjusted(0, rest.height() - legendHeight, 0, 0), theme);
    rest.adjust(0, 0, 0, -legendHeight - 8);
    const DiffTree map = diffTreeOf(diff, spec);
    const std::vector<Tile> tiles = tilesFor(map.tree, {}, rest, font);
    if (tiles.empty())
        paintText(painter, rest, qs(noDiffText(spec)), theme.muted, Qt::AlignHCenter);
    paintDiffTiles(painter, map, tiles, theme);
}

} // namespace cuatlas

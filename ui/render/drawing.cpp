#include "ui/render/drawing.h"

#include "core/base/text.h"

namespace cuatlas {
namespace {

enum class Slope : std::uint8_t { Rising, Falling };

void hatch(QPainter& painter, const QRectF& rect, const QPen& pen, qreal spacing, Slope slope)
{
    const qreal margin = pen.widthF() / 3;
    const QRectF inside = rect.adjusted(margin, margin, -margin, -margin);
    if (inside.isEmpty())
        return;
    painter.setPen(pen);
    const auto point = [&](qreal x, qreal y) {
        return QPointF(slope == Slope::Rising ? inside.left() + x : inside.right() - x, inside.top() + y);
    };
    const int count = int((inside.width() + inside.height()) / spacing);
    for (int i = 1; i <= count; ++i) {
        const qreal reach = i * spacing;
        const qreal x = std::min(reach, inside.width());
        const qreal y = std::min(reach, inside.height());
        painter.drawLine(point(x, reach - x), point(reach - y, y));
    }
}

} // namespace

QString drawable(QString text)
{
    for (QChar& c : text)
        if (c.unicode() < ' ' || c.isNonCharacter())
            c = QChar::ReplacementCharacter;
    return text;
}

QString shortBytes(Bytes size)
{
    return qs(grouped(size) + " B");
}

QFont scaledFont(QFont font, qreal factor, bool bold)
{
    if (font.pixelSize() > 0)
        font.setPixelSize(qRound(font.pixelSize() * factor));
    else
        font.setPointSizeF(font.pointSizeF() * factor);
    font.setBold(bold);
    return font;
}

qreal paintText(QPainter& painter, const QRectF& rect, const QString& text, const QColor& color,
                Qt::Alignment alignment, Qt::TextElideMode elide)
{
    const QFontMetricsF metrics(painter.font());
    const QString shown = metrics.elidedText(drawable(text), elide, rect.width());
    painter.setPen(color);
    painter.drawText(rect, int(alignment | Qt::AlignVCenter) | Qt::TextSingleLine | Qt::TextDontClip, shown);
    return metrics.horizontalAdvance(shown);
}

void paintCategory(QPainter& painter, const QRectF& rect, Category category, const Theme& theme, qreal radius)
{
    const QColor fill = theme.colorOf(category);
    if (category == Category::Free) {
        painter.setPen(QPen(mixed(theme.border, theme.muted, 0.4F), 1, Qt::DashLine));
        painter.setBrush(fill);
        painter.drawRoundedRect(rect.adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);
        return;
    }
    painter.setPen(Qt::NoPen);
    painter.setBrush(fill);
    painter.drawRoundedRect(rect, radius, radius);

    const QPen line(mixed(fill, theme.muted, 0.45F), 1);
    if (category == Category::Padding)
        hatch(painter, rect, line, 5, Slope::Falling);
    if (category == Category::Unknown)
        for (const Slope slope : {Slope::Rising, Slope::Falling})
            hatch(painter, rect, line, 9, slope);
}

void paintOverflow(QPainter& painter, const QRectF& rect)
{
    const QColor fill = Theme::light().over;
    painter.fillRect(rect, fill);
    hatch(painter, rect, QPen(mixed(fill, Qt::white, 0.35F), 2, Qt::SolidLine, Qt::FlatCap), 8, Slope::Rising);
}

} // namespace cuatlas

#include "ui/render/gauge.h"

#include <cmath>

namespace cuatlas {
namespace {

constexpr qreal titleScale = 1.55;
constexpr qreal barHeight = 14;
constexpr qreal lineGap = 5;

/// Takes its room from the right of `line`.
void paintPill(QPainter& painter, QRectF& line, const QString& text, const QColor& color, const Theme& theme)
{
    constexpr qreal padding = 9;
    const QFontMetricsF metrics(painter.font());
    const qreal width = std::min(metrics.horizontalAdvance(text) + 1, line.width() * 0.4) + 2 * padding;
    QRectF pill(line.right() - width, 0, width, metrics.height() + 6);
    pill.moveTop(line.center().y() - pill.height() / 2);
    painter.setPen(mixed(theme.surface, color, 0.5F));
    painter.setBrush(mixed(theme.surface, color, 0.1F));
    painter.drawRoundedRect(pill, pill.height() / 2, pill.height() / 2);
    paintText(painter, pill.adjusted(padding, 0, -padding, 0), text, color, Qt::AlignHCenter);
    line.setRight(pill.left() - 6);
}

/// A line at `x` under a notch, and hatching from there to `pastEnd`.
void paintBudget(QPainter& painter, const QRectF& bar, qreal x, qreal pastEnd, const Theme& theme)
{
    constexpr qreal step = 5;
    const qreal slant = bar.height() / 2;
    painter.setPen(QPen(mixed(theme.nearlyFull, theme.surface, 0.6F), 1.5, Qt::SolidLine, Qt::FlatCap));
    for (int index = 0; x + 2 + index * step + slant <= pastEnd; ++index)
        painter.drawLine(QPointF(x + 2 + index * step, bar.bottom()), QPointF(x + 2 + index * step + slant, bar.top()));
    const qreal notch = std::clamp(bar.height() / 2.5, 3.0, 5.0);
    x = std::round(x);
    painter.fillRect(QRectF(x - 1, bar.top(), 2, bar.height()), theme.text);
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme.text);
    painter.drawPolygon(
        QPolygonF({{x - notch, bar.top() - notch}, {x + notch, bar.top() - notch}, {x, bar.top() + 1}}));
}

} // namespace

void paintSign(QPainter& painter, const QRectF& rect, const QString& letter, const QColor& color, const Theme& theme)
{
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.drawEllipse(rect);
    paintText(painter, rect, letter, theme.surface, Qt::AlignHCenter);
}

void paintFitSign(QPainter& painter, const QRectF& rect, Fit fit, const Theme& theme)
{
    paintSign(painter, rect, fit == Fit::Unknown ? "?" : fit == Fit::NearlyFull ? "!" : "", theme.colorOf(fit), theme);
    painter.setPen(QPen(theme.surface, rect.width() / 9, Qt::SolidLine, Qt::RoundCap));
    const auto stroke = [&](qreal x1, qreal y1, qreal x2, qreal y2) {
        painter.drawLine(rect.topLeft() + QPointF(x1, y1) * rect.width(),
                         rect.topLeft() + QPointF(x2, y2) * rect.width());
    };
    if (fit == Fit::Fits) {
        stroke(0.28, 0.52, 0.44, 0.68);
        stroke(0.44, 0.68, 0.73, 0.35);
    } else if (fit == Fit::Over) {
        stroke(0.33, 0.33, 0.67, 0.67);
        stroke(0.67, 0.33, 0.33, 0.67);
    }
}

void paintGauge(QPainter& painter, const QRectF& rect, const Gauge& gauge, const Theme& theme,
                std::optional<Bytes> budget)
{
    const qreal radius = std::min(rect.height() / 2, 4.0);
    if (!gauge.used) {
        if (gauge.refused)
            paintOverflow(painter, rect);
        else
            paintCategory(painter, rect, Category::Unknown, theme, radius);
        return;
    }
    const auto fill = [&](qreal width, const QColor& color) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(color);
        painter.drawRoundedRect(QRectF(rect.topLeft(), QSizeF(width, rect.height())), radius, radius);
    };
    const auto widthOf = [&](Bytes size) {
        const qreal exact = rect.width() * double(size) / double(std::max({*gauge.used, gauge.limit, Bytes(1)}));
        return size == 0 ? 0 : std::max(exact, 2.0);
    };
    fill(rect.width(), mixed(theme.sunken, theme.border, 0.4F));
    if (*gauge.used > gauge.limit) {
        const qreal limit = std::min(widthOf(gauge.limit), rect.width() - 4);
        fill(rect.width(), mixed(theme.over, theme.surface, 0.45F));
        paintOverflow(painter, rect.adjusted(limit, 0, 0, 0));
        const qreal reach = rect.height() / 4;
        painter.fillRect(QRectF(rect.left() + limit - 2, rect.top() - reach, 2, rect.height() + 2 * reach), theme.text);
    } else {
        fill(widthOf(*gauge.used), budget && *gauge.used > *budget ? theme.nearlyFull : theme.colorOf(gauge.fit()));
        fill(widthOf(gauge.reserved), theme.colorOf(Category::Reserved));
    }
    if (budget && *budget <= gauge.limit)
        paintBudget(painter, rect, rect.left() + std::clamp(widthOf(*budget), 1.0, rect.width() - 1),
                    *gauge.used > *budget ? rect.left() + widthOf(std::min(*gauge.used, gauge.limit)) : 0, theme);
}

qreal headlineHeight(const QFont& font)
{
    return QFontMetricsF(scaledFont(font, titleScale, true)).height() + 2 * QFontMetricsF(font).height() + barHeight +
           3 * lineGap;
}

void paintHeadline(QPainter& painter, const QRectF& rect, const Headline& headline, const Theme& theme)
{
    const QFont font = painter.font();
    const QFont titleFont = scaledFont(font, titleScale, true);
    const Gauge& gauge = headline.gauge;

    QRectF line(rect.topLeft(), QSizeF(rect.width(), QFontMetricsF(titleFont).height()));
    for (const std::string& mark : headline.marks)
        paintPill(painter, line, qs(mark), theme.nearlyFull, theme);
    if (headline.verdict.confirmed)
        paintPill(painter, line, confirmedMark, theme.fits, theme);
    if (!headline.change.empty())
        paintPill(painter, line, qs(headline.change), theme.accent, theme);
    const qreal side = line.height() - 2;
    painter.setFont(scaledFont(font, 1.15, true));
    paintFitSign(painter, {line.left(), line.top() + 1, side, side}, headline.verdict.fit, theme);
    line.setLeft(line.left() + side + 9);

    // In a narrow window the verdict gets smaller rather than losing its figures.
    const QString title = qs(headline.verdict.headline);
    const qreal room = line.width() / (QFontMetricsF(titleFont).horizontalAdvance(title) * 1.05);
    painter.setFont(scaledFont(font, std::clamp(titleScale * room, 1.0, titleScale), true));
    paintText(painter, line, title, gauge.fit() == Fit::Over ? theme.over : theme.text);
    painter.setFont(font);

    line = {rect.left(), line.bottom() + lineGap - 2, rect.width(), QFontMetricsF(font).height()};
    const qreal sourceWidth = paintText(painter, line.adjusted(line.width() * 0.55, 0, 0, 0),
                                        qs(headline.verdict.limitSource), theme.muted, Qt::AlignRight, Qt::ElideMiddle);
    paintText(painter, line.adjusted(0, 0, -sourceWidth - 16, 0), qs(headline.verdict.scope), theme.muted,
              Qt::AlignLeft, Qt::ElideMiddle);
    const QRectF bar(rect.left(), std::round(line.bottom() + lineGap + 2), rect.width(), barHeight);
    Theme barTheme = theme;
    if (headline.verdict.fit == Fit::Unknown)
        barTheme.fits = theme.muted;
    paintGauge(painter, bar, gauge, barTheme, headline.budget);

    line.moveTop(bar.bottom() + lineGap);
    if (gauge.used) {
        const QString used = qs(usedText(gauge));
        line.setRight(line.right() - paintText(painter, line, used, theme.muted, Qt::AlignRight) - 16);
    }
    if (headline.budget && gauge.used) {
        const QColor color = *gauge.used > *headline.budget ? theme.nearlyFull : theme.muted;
        line.setRight(line.right() - paintText(painter, line, qs(headline.budgetText), color, Qt::AlignRight) - 16);
    }
    paintText(painter, line, qs(headline.verdict.responsible), theme.text);
}

} // namespace cuatlas

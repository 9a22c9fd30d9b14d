#include "ui/widgets/common/sign_icon.h"

#include "ui/render/gauge.h"

#include <QPixmapCache>
#include <QWidget>

namespace cuatlas {
namespace {

/// With no fit, the sign of a note.
QIcon signIcon(std::optional<Fit> fit, const QWidget& widget)
{
    const Theme& theme = Theme::current();
    const qreal ratio = widget.devicePixelRatioF();
    const QString key = QString("cuatlas sign %1 %2 %3").arg(fit ? int(*fit) : -1).arg(int(theme.isDark)).arg(ratio);
    QPixmap pixmap;
    if (QPixmapCache::find(key, &pixmap))
        return pixmap;
    pixmap = QPixmap(QSize(signIconSide, signIconSide) * ratio);
    pixmap.setDevicePixelRatio(ratio);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(scaledFont(widget.font(), 0.9, true));
    const QRectF area(0, 0, signIconSide, signIconSide);
    fit ? paintFitSign(painter, area, *fit, theme) : paintSign(painter, area, "i", theme.accent, theme);
    painter.end();
    QPixmapCache::insert(key, pixmap);
    return pixmap;
}

} // namespace

QIcon iconOf(Fit fit, const QWidget& widget)
{
    return signIcon(fit, widget);
}

QIcon iconOf(Severity severity, const QWidget& widget)
{
    if (severity == Severity::Note)
        return signIcon(std::nullopt, widget);
    return signIcon(severity == Severity::Error ? Fit::Over : Fit::NearlyFull, widget);
}

} // namespace cuatlas

#include "ui/widgets/common/chart_view.h"

#include "ui/render/drawing.h"

#include <QGraphicsLayout>
#include <QLineSeries>
#include <QLocale>
#include <QScatterSeries>

namespace cuatlas {

ChartView::ChartView()
{
    setRenderHint(QPainter::Antialiasing);
    setMinimumHeight(90);
    chart()->legend()->hide();
    chart()->setBackgroundVisible(false);
    chart()->setMargins({8, 6, 14, 2});
    chart()->layout()->setContentsMargins(0, 0, 0, 0);
    chart()->setLocale(QLocale(QLocale::English, QLocale::UnitedStates));
    chart()->setLocalizeNumbers(true);
}

void ChartView::invalidate()
{
    m_outdated = !isVisible();
    if (m_outdated)
        return;
    chart()->removeAllSeries();
    for (QAbstractAxis* axis : chart()->axes()) {
        chart()->removeAxis(axis);
        delete axis;
    }
    setBackgroundBrush(Theme::current().surface);
    chart()->setTitleFont(scaledFont(font(), 1, true));
    chart()->setTitleBrush(Theme::current().text);
    populate();
    viewport()->update();
}

void ChartView::addCurve(const QList<QPointF>& points, QPointF marked)
{
    const Theme& theme = Theme::current();
    auto* curve = new QLineSeries;
    curve->append(points);
    auto* dot = new QScatterSeries;
    dot->append(marked);
    chart()->addSeries(curve);
    chart()->addSeries(dot);
    curve->setPen(QPen(theme.accent, 2));
    dot->setColor(theme.text);
    dot->setBorderColor(theme.surface);
    dot->setMarkerSize(11);
}

void ChartView::addAxis(QAbstractAxis* axis, Qt::Alignment side)
{
    const Theme& theme = Theme::current();
    chart()->addAxis(axis, side);
    axis->setLabelsFont(font());
    axis->setLabelsColor(theme.muted);
    axis->setTitleFont(font());
    axis->setTitleBrush(theme.muted);
    axis->setLinePenColor(theme.border);
    axis->setGridLineColor(theme.sunken);
    axis->setTruncateLabels(false);
    for (QAbstractSeries* series : chart()->series())
        series->attachAxis(axis);
}

void ChartView::showEvent(QShowEvent* event)
{
    QChartView::showEvent(event);
    if (m_outdated)
        invalidate();
}

void ChartView::changeEvent(QEvent* event)
{
    QChartView::changeEvent(event);
    if (event->type() == QEvent::StyleChange)
        invalidate();
}

} // namespace cuatlas

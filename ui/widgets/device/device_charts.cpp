#include "ui/widgets/device/device_charts.h"

#include "core/present/probe_plots.h"
#include "ui/render/drawing.h"
#include "ui/widgets/common/chart_view.h"

#include <QCategoryAxis>
#include <QGraphicsLayout>
#include <QLineSeries>
#include <QToolTip>

#include <cmath>

namespace cuatlas {
namespace {

/// The three curves differ in dash as well as in colour.
class CurveChart : public ChartView {
public:
    explicit CurveChart(Plot plot) : m_plot(std::move(plot))
    {
        setAccessibleName(qs(m_plot.title));
        QStringList marks;
        for (const auto& [x, text] : m_plot.marks)
            marks << qs(text);
        setAccessibleDescription(marks.join(". "));
        setMinimumWidth(250);
        setFixedHeight(270);
        setFocusPolicy(Qt::NoFocus);
        chart()->setMargins({0, 0, 22, 0});
    }

    QSize sizeHint() const override { return minimumSize(); }

protected:
    void populate() override
    {
        const Theme& theme = Theme::current();
        chart()->setTitle(qs(m_plot.title));
        const double highest =
            std::max({addCurve("constant", m_plot.curves.constant, QPen(theme.accent, 2.5)),
                      addCurve("global", m_plot.curves.global, QPen(theme.nearlyFull, 1.5, Qt::DashLine)),
                      addCurve("shared", m_plot.curves.shared, QPen(theme.muted, 1.5, Qt::DotLine))});

        auto* x = new QCategoryAxis;
        x->setTitleText(qs(m_plot.xTitle));
        x->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
        for (const auto& [value, label] : m_plot.ticks)
            x->append(qs(label), xOf(value));
        addAxis(x, Qt::AlignBottom);
        x->setRange(xOf(m_plot.range.first), xOf(m_plot.range.second));

        auto* y = new QValueAxis;
        y->setTitleText("cycles a read");
        y->setLabelFormat("%.0f");
        addAxis(y, Qt::AlignLeft);
        // The marks need room above their points.
        y->setRange(0, highest * (m_plot.marks.empty() ? 1 : 1.2));
        y->applyNiceNumbers();

        QLegend* legend = chart()->legend();
        legend->setAlignment(Qt::AlignBottom);
        legend->setLabelColor(theme.text);
        legend->setFont(font());
        legend->setMarkerShape(QLegend::MarkerShapeFromSeries);
        legend->layout()->setContentsMargins(0, 0, 0, 0);
        legend->show();
    }

    void drawForeground(QPainter* painter, const QRectF& /*exposed*/) override
    {
        const Theme& theme = Theme::current();
        painter->setFont(font());
        for (const CurvePoint& point : m_plot.curves.constant) {
            const auto mark = m_plot.marks.find(point.x);
            if (mark == m_plot.marks.end())
                continue;
            const QPointF at = chart()->mapToPosition({xOf(point.x), point.timing.cycles});
            painter->setPen(QPen(theme.surface, 1.5));
            painter->setBrush(theme.accent);
            painter->drawEllipse(at, 4.5, 4.5);
            QRectF box(QPointF(), QFontMetricsF(font()).size(0, qs(mark->second)) + QSizeF(4, 0));
            box.moveBottomRight(at - QPointF(2, 5));
            box.moveLeft(std::max(box.left(), chart()->plotArea().left() + 2));
            painter->fillRect(box, theme.surface);
            painter->setPen(theme.text);
            painter->drawText(box, Qt::AlignCenter, qs(mark->second));
        }
    }

private:
    qreal xOf(double value) const { return m_plot.xOf(value); }

    /// Returns its highest value.
    double addCurve(const QString& name, const Curve& curve, const QPen& pen)
    {
        auto* series = new QLineSeries;
        series->setName(name);
        series->setPen(pen);
        double highest = 1;
        for (const CurvePoint& point : curve) {
            series->append(xOf(point.x), point.timing.cycles);
            highest = std::max(highest, point.timing.cycles);
        }
        chart()->addSeries(series);
        connect(series, &QLineSeries::hovered, this, [this, name, &curve](const QPointF& at, bool entered) {
            if (!entered)
                return QToolTip::hideText();
            const CurvePoint nearest =
                std::ranges::min(curve, {}, [&](const CurvePoint& point) { return std::abs(xOf(point.x) - at.x()); });
            QToolTip::showText(QCursor::pos(), qs(m_plot.describe(name.toStdString(), nearest)));
        });
        return highest;
    }

    Plot m_plot;
};

} // namespace

QChartView* latencyChart(const CacheCurves& curves, const CacheShape& cache)
{
    return new CurveChart(latencyPlot(curves, cache));
}

QChartView* divergenceChart(const CacheCurves& curves)
{
    return new CurveChart(divergencePlot(curves));
}

} // namespace cuatlas

#pragma once

#include <QChartView>

namespace cuatlas {

/// A chart in the window's theme. It is rebuilt only while it can be seen.
class ChartView : public QChartView {
    Q_OBJECT
public:
    ChartView();

    /// Call it when the data has changed.
    void invalidate();

protected:
    /// Adds series and axes to the empty chart.
    virtual void populate() = 0;
    /// A line, with a dot at `marked`.
    void addCurve(const QList<QPointF>& points, QPointF marked);
    /// Styles the axis, and attaches every series to it.
    void addAxis(QAbstractAxis* axis, Qt::Alignment side);

    void showEvent(QShowEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    bool m_outdated = true;
};

} // namespace cuatlas

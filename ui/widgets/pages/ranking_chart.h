#pragma once

#include "ui/state/view.h"
#include "ui/widgets/common/chart_view.h"

namespace cuatlas {

/// The modules, or the kernels, of one architecture that are nearest to a limit. A click on a row goes there.
class RankingChart : public ChartView {
    Q_OBJECT
public:
    enum class Of : std::uint8_t { Modules, Kernels };

    RankingChart(View& view, Of subject);

    /// In the viewport, from the label to the end of the scale.
    QRectF rowRect(int row) const;

protected:
    void populate() override;
    void drawBackground(QPainter* painter, const QRectF& rect) override;
    void drawForeground(QPainter* painter, const QRectF& rect) override;
    void resizeEvent(QResizeEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    int rowsThatFit() const;
    int labelWidth() const;
    int rowAt(const QPointF& point) const;
    void setCurrent(int row);
    void openCurrent();

    View& m_view;
    Of m_subject;
    std::vector<Gauge> m_rows;
    int m_slots = 1;
    int m_current = -1;
};

} // namespace cuatlas

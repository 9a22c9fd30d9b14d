#include "ui/widgets/bottom/history_chart.h"

#include "core/model/labels.h"
#include "ui/widgets/common/look.h"

#include <QLineSeries>
#include <QValueAxis>

namespace cuatlas {

HistoryChart::HistoryChart(const Document& document, const View& view) : m_document(document), m_view(view)
{
    setAccessibleName(tr("Headroom over the edits"));
    connect(&document, &Document::resultChanged, this, &HistoryChart::invalidate);
    connect(&view, &View::specChanged, this, &HistoryChart::invalidate);
}

void HistoryChart::populate()
{
    chart()->setTitleFont(font());
    chart()->setTitleBrush(Theme::current().muted);
    chart()->setTitle(tr("Save a source file, and each edit adds a point here."));
    if (!m_view.survey() || m_document.history().edits() == 0)
        return;
    const Module& module = m_view.survey()->moduleAt(m_view.spec().place);
    const std::deque<History::Point> points = m_document.history().pointsOf(module);
    if (points.empty())
        return;
    chart()->setTitle(tr("Free bytes of __constant__ memory in %1, edit by edit").arg(escaped(moduleLabel(module))));

    auto* headroom = new QLineSeries;
    double least = 0;
    double most = 1;
    for (const History::Point& point : points) {
        headroom->append(point.edit, double(point.headroom));
        least = std::min(least, double(point.headroom));
        most = std::max(most, double(point.headroom));
    }
    const double first = points.front().edit;
    const double last = std::max<double>(points.back().edit, first + 5);
    auto* limit = new QLineSeries;
    limit->append({{first, 0}, {last, 0}});
    chart()->addSeries(limit);
    chart()->addSeries(headroom);
    limit->setPen(QPen(Theme::current().over, 1.5, Qt::DashLine));
    headroom->setPen(QPen(Theme::current().accent, 2));
    headroom->setPointsVisible();
    headroom->setMarkerSize(4);

    const auto addScale = [&](Qt::Alignment side, double from, double to, double step) {
        auto* axis = new QValueAxis;
        addAxis(axis, side);
        axis->setTickType(QValueAxis::TicksDynamic);
        axis->setTickInterval(step);
        axis->setRange(from, to);
        axis->setLabelFormat("%.0f");
    };
    const double span = most - least;
    addScale(Qt::AlignBottom, first - 0.05, last + 0.05, std::ceil((last - first) / 12));
    addScale(Qt::AlignLeft, least - span / 8, most + span / 8,
             std::exp2(std::max(std::ceil(std::log2(span / 3)), 0.0)));
}

} // namespace cuatlas

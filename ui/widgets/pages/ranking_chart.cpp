#include "ui/widgets/pages/ranking_chart.h"

#include "core/analysis/verdict.h"
#include "core/base/text.h"
#include "core/model/labels.h"
#include "core/model/symbols.h"
#include "ui/widgets/common/look.h"

#include <QBarCategoryAxis>
#include <QBarSet>
#include <QHorizontalStackedBarSeries>
#include <QMouseEvent>
#include <QToolTip>
#include <QValueAxis>

namespace cuatlas {
namespace {

/// The kernels of an object are left out where its link lists them again, with their final figures.
std::vector<Gauge> rankingOf(const Survey& survey, std::optional<Arch> arch, RankingChart::Of subject)
{
    const std::vector<bool> inALink = wentIntoALink(survey.snapshot->modules);
    std::vector<Gauge> ranking;
    for (const Gauge& gauge : survey.ranking) {
        const Module& module = survey.moduleAt(gauge.place);
        const bool isKernel = gauge.place.kernel.has_value();
        const bool repeated = isKernel && inALink[gauge.place.module] && gauge.fit() != Fit::Over;
        if (module.arch == arch && isKernel == (subject == RankingChart::Of::Kernels) && !repeated)
            ranking.push_back(gauge);
    }
    return ranking;
}

/// What the bar's length shows, in words.
std::string usageText(const Gauge& gauge)
{
    const std::string role(roleLabel(gauge.role));
    if (!gauge.used || gauge.fit() == Fit::Over)
        return gauge.text() + ": " + role;
    return grouped(*gauge.used - gauge.reserved) + " of " + grouped(gauge.limit - gauge.reserved) + " B: " + role;
}

} // namespace

RankingChart::RankingChart(View& view, Of subject) : m_view(view), m_subject(subject)
{
    setAccessibleName(subject == Of::Modules ? tr("Fullest modules") : tr("Fullest kernels"));
    setMouseTracking(true);
    connect(&view, &View::scopeChanged, this, &RankingChart::invalidate);
}

int RankingChart::rowsThatFit() const
{
    return std::max((height() - 4 * fontMetrics().height()) / (fontMetrics().height() + 10), 1);
}

int RankingChart::labelWidth() const
{
    return std::min(width() * 28 / 100, 420);
}

void RankingChart::populate()
{
    m_rows.clear();
    m_current = -1;
    if (!m_view.survey())
        return;
    m_slots = rowsThatFit();
    m_rows = rankingOf(*m_view.survey(), m_view.arch(), m_subject);
    const std::size_t total = m_rows.size();
    m_rows.resize(std::min(total, std::size_t(m_slots)));
    const std::string all = counted(total, m_subject == Of::Modules ? "module" : "kernel");
    chart()->setTitle(total == m_rows.size()
                          ? tr("%1, by share of the nearest limit").arg(qs(all))
                          : tr("The %1 of %2 that are nearest to a limit").arg(m_rows.size()).arg(qs(all)));
    chart()->setMargins({labelWidth(), 6, 24, 2});

    auto* series = new QHorizontalStackedBarSeries;
    series->setBarWidth(0.7);
    for (const Fit fit : {Fit::Fits, Fit::NearlyFull, Fit::Over}) {
        auto* bars = new QBarSet({});
        // A chart counts its rows from the bottom.
        for (auto slot = std::size_t(m_slots); slot-- > 0;)
            bars->append(slot < m_rows.size() && m_rows[slot].fit() == fit ? 100 * m_rows[slot].fullness() : 0);
        series->append(bars);
        bars->setColor(mixed(Theme::current().colorOf(fit), Theme::current().surface, 0.45F));
        bars->setPen(Qt::NoPen);
    }
    chart()->addSeries(series);

    auto* rows = new QBarCategoryAxis;
    addAxis(rows, Qt::AlignLeft);
    rows->hide();
    auto* share = new QValueAxis;
    addAxis(share, Qt::AlignBottom);
    const double most = m_rows.empty() ? 0 : 100 * std::ranges::max(m_rows, {}, &Gauge::fullness).fullness();
    share->setRange(0, std::max(100.0, most));
    share->setTickType(QValueAxis::TicksDynamic);
    share->setTickInterval(25 * std::ceil(share->max() / 150));
    share->setLabelFormat("%.0f%");
}

QRectF RankingChart::rowRect(int row) const
{
    const QRectF plot = chart()->plotArea();
    const qreal step = plot.height() / m_slots;
    return {8, plot.top() + row * step, plot.right() - 8, step};
}

void RankingChart::drawBackground(QPainter* painter, const QRectF& rect)
{
    ChartView::drawBackground(painter, rect);
    if (m_current >= 0)
        painter->fillRect(rowRect(m_current), Theme::current().sunken);
}

// The names are drawn here, since an axis would read them as HTML and merge two that are alike.
void RankingChart::drawForeground(QPainter* painter, const QRectF&)
{
    const Theme& theme = Theme::current();
    const QRectF plot = chart()->plotArea();
    painter->setFont(font());
    if (!m_rows.empty() && m_rows.front().fullness() > 1) {
        const qreal limit = chart()->mapToPosition({100, 0}).x();
        painter->fillRect(QRectF(limit - 1, plot.top(), 2, plot.height()), theme.text);
    }
    for (int i = 0; i < std::ssize(m_rows); ++i) {
        const Gauge& gauge = m_rows[std::size_t(i)];
        const Module& module = m_view.survey()->moduleAt(gauge.place);
        std::string name = gauge.place.kernel ? shortName(module.kernels[*gauge.place.kernel].symbol) : module.name;
        if (module.relocatable)
            name += " (object)";
        QRectF line = rowRect(i);
        line.setRight(plot.left() - 10);
        paintText(*painter, line, qs(name), theme.text, Qt::AlignRight, Qt::ElideLeft);
        // On whichever side of the bar's end has more room.
        const qreal end = chart()->mapToPosition({100 * gauge.fullness(), 0}).x();
        const bool inside = end > plot.center().x();
        line.setLeft((inside ? plot.left() : end) + 8);
        line.setRight((inside ? end : plot.right()) - 8);
        paintText(*painter, line, qs(usageText(gauge)), theme.text, inside ? Qt::AlignRight : Qt::AlignLeft);
    }
}

void RankingChart::resizeEvent(QResizeEvent* event)
{
    ChartView::resizeEvent(event);
    chart()->setMargins({labelWidth(), 6, 24, 2});
    if (rowsThatFit() != m_slots)
        invalidate();
}

int RankingChart::rowAt(const QPointF& point) const
{
    for (int i = 0; i < std::ssize(m_rows); ++i)
        if (rowRect(i).contains(point))
            return i;
    return -1;
}

void RankingChart::setCurrent(int row)
{
    m_current = row;
    setAccessibleDescription(row < 0 ? QString()
                                     : qs(verdictOf(*m_view.survey()->snapshot, m_rows[std::size_t(row)]).scope));
    viewport()->setCursor(row < 0 ? Qt::ArrowCursor : Qt::PointingHandCursor);
    viewport()->update();
}

void RankingChart::openCurrent()
{
    if (m_current < 0)
        return;
    const Gauge gauge = m_rows[std::size_t(m_current)];
    m_view.reveal(gauge.place, gauge.role);
}

void RankingChart::mouseMoveEvent(QMouseEvent* event)
{
    const int row = rowAt(event->position());
    if (row == m_current)
        return;
    setCurrent(row);
    QToolTip::showText(event->globalPosition().toPoint(),
                       row < 0 ? QString() : tipHtml(accessibleDescription().toStdString()), this);
}

void RankingChart::mousePressEvent(QMouseEvent* event)
{
    setCurrent(rowAt(event->position()));
    openCurrent();
}

void RankingChart::keyPressEvent(QKeyEvent* event)
{
    const int key = event->key();
    if (key == Qt::Key_Return || key == Qt::Key_Enter)
        openCurrent();
    else if ((key == Qt::Key_Up || key == Qt::Key_Down) && !m_rows.empty())
        setCurrent(std::clamp(m_current + (key == Qt::Key_Up ? -1 : 1), 0, int(m_rows.size()) - 1));
    else
        event->ignore();
}

} // namespace cuatlas

#include "ui/widgets/map/strip_widget.h"

#include "ui/widgets/common/look.h"

#include <QMouseEvent>
#include <QToolTip>

namespace cuatlas {

StripWidget::StripWidget(View& view) : m_view(view)
{
    setAccessibleName(tr("Address strip"));
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    for (const auto signal : {&View::mapChanged, &View::zoomChanged, &View::selectionChanged})
        connect(&view, signal, this, &StripWidget::follow);
}

QSize StripWidget::sizeHint() const
{
    return {200, int(Strip::height(font()))};
}

void StripWidget::follow()
{
    const MapPtr& map = m_view.map();
    const NodeId near = m_view.selected().value_or(m_view.zoom().group);
    // Making one goes through the whole tree.
    if (map != m_map || (map && m_strip->region() != map->tree.regionNear(near)))
        m_strip = map ? std::optional(Strip(map->tree, near)) : std::nullopt;
    m_map = map;
    setVisible(!map || !map->spec.code);
    setAccessibleDescription(m_strip ? m_strip->caption() : QString());
    update();
}

QRectF StripWidget::area() const
{
    return QRectF(rect()).adjusted(1, 0, -1, 0);
}

void StripWidget::paintEvent(QPaintEvent*)
{
    if (!m_strip)
        return;
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    m_strip->paint(painter, area(), Theme::current(), m_view.selected());
    if (hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange))
        painter.fillRect(0, height() - 1, width(), 1, Theme::current().accent);
}

void StripWidget::mouseMoveEvent(QMouseEvent* event)
{
    QString tip;
    if (const auto id = m_strip ? m_strip->nodeAt(area(), event->position().x()) : std::nullopt)
        tip = tipHtml(m_view.map()->tree[*id].wholeName, factsOf(m_view.map()->tree, *id));
    QToolTip::showText(event->globalPosition().toPoint(), tip, this, rect());
}

void StripWidget::mousePressEvent(QMouseEvent* event)
{
    if (m_strip)
        m_view.select(m_strip->nodeAt(area(), event->position().x()));
}

void StripWidget::keyPressEvent(QKeyEvent* event)
{
    if (!m_strip || (event->key() != Qt::Key_Left && event->key() != Qt::Key_Right))
        return QWidget::keyPressEvent(event);
    const std::vector<NodeId>& ids = m_strip->allocations();
    if (ids.empty())
        return;
    const auto current = std::ranges::find(ids, m_view.selected());
    const std::ptrdiff_t step = event->key() == Qt::Key_Left ? -1 : 1;
    const std::ptrdiff_t next = current == ids.end() ? 0 : current - ids.begin() + step;
    m_view.select(ids[std::size_t(std::clamp<std::ptrdiff_t>(next, 0, std::ssize(ids) - 1))]);
}

} // namespace cuatlas

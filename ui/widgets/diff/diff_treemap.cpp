#include "ui/widgets/diff/diff_treemap.h"

#include "core/base/text.h"
#include "ui/render/diff_tiles.h"
#include "ui/widgets/common/look.h"

#include <QMouseEvent>
#include <QToolTip>

namespace cuatlas {

DiffTreemap::DiffTreemap()
{
    setAccessibleName(tr("Diff treemap"));
    setFocusPolicy(Qt::ClickFocus);
    setMinimumSize(200, 90);
}

void DiffTreemap::setMap(std::shared_ptr<const DiffTree> map, const DiffMapSpec& spec)
{
    const std::optional<NodeId> same = m_map && map ? map->tree.find(m_map->tree[m_zoom.group].key) : std::nullopt;
    m_map = std::move(map);
    m_spec = spec;
    zoomTo({same && m_map->tree[*same].isGroup() ? *same : Tree::root});
}

void DiffTreemap::zoomOut()
{
    if (m_map)
        zoomTo({m_zoom.skipped > 0 ? m_zoom.group : m_map->tree[m_zoom.group].parent});
}

void DiffTreemap::zoomTo(const Zoom& zoom)
{
    m_zoom = zoom;
    m_tiles = m_map ? tilesFor(m_map->tree, m_zoom, QRectF(0, 0, width(), legendRect().top() - 2), font())
                    : std::vector<Tile>();
    update();
    emit zoomChanged();
}

QRectF DiffTreemap::legendRect() const
{
    const int side = fontMetrics().height() + 6;
    return QRect(1, height() - side, width() - 2, side);
}

bool DiffTreemap::event(QEvent* event)
{
    if (event->type() == QEvent::Resize || event->type() == QEvent::FontChange)
        zoomTo(m_zoom);
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const Tile* tile = tileAt(m_tiles, help->x(), help->y());
    if (tile == nullptr)
        QToolTip::hideText();
    else
        QToolTip::showText(help->globalPos(),
                           tile->shape == Tile::Shape::Fold
                               ? tipHtml(tileLabel(m_map->tree, *tile), {{"Gained or lost", bytesText(tile->size)}})
                               : tipHtml(m_map->tree[tile->node].wholeName, factsOf(*m_map, tile->node)),
                           this, toQRect(tile->rect).toRect());
    return true;
}

void DiffTreemap::paintEvent(QPaintEvent*)
{
    if (!m_map)
        return;
    const Theme& theme = Theme::current();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    if (m_tiles.empty()) {
        paintText(painter, rect(), qs(noDiffText(m_spec)), theme.muted, Qt::AlignHCenter);
        return;
    }
    paintDiffTiles(painter, *m_map, m_tiles, theme);
    paintDiffLegend(painter, legendRect(), theme);
}

void DiffTreemap::mousePressEvent(QMouseEvent* event)
{
    if (event->button() == Qt::BackButton)
        zoomOut();
    else if (const Tile* tile = tileAt(m_tiles, event->position().x(), event->position().y()))
        emit clicked(m_map->marks[tile->node]);
}

void DiffTreemap::mouseDoubleClickEvent(QMouseEvent* event)
{
    const Tile* tile = tileAt(m_tiles, event->position().x(), event->position().y());
    if (tile == nullptr)
        return;
    const Node& node = m_map->tree[tile->node];
    if (tile->shape == Tile::Shape::Fold)
        zoomTo({tile->node, tile->firstFolded});
    else
        zoomTo({node.isGroup() ? tile->node : node.parent});
}

void DiffTreemap::keyPressEvent(QKeyEvent* event)
{
    event->key() == Qt::Key_Backspace ? zoomOut() : QWidget::keyPressEvent(event);
}

} // namespace cuatlas

#include "ui/widgets/map/treemap_widget.h"

#include "core/base/text.h"
#include "core/present/search.h"
#include "ui/render/tiles.h"
#include "ui/widgets/common/look.h"

#include <QMouseEvent>
#include <QToolTip>

namespace cuatlas {
namespace {

/// A group is dimmed where all its members from `firstChild` on are, or are padding.
bool isDimmed(const View& view, NodeId id, std::size_t firstChild = 0)
{
    const Tree& tree = view.map()->tree;
    const Node& node = tree[id];
    if (!node.isGroup() || node.variable() != nullptr)
        return node.variable() != nullptr && view.isDimmed(*node.variable());
    return std::all_of(node.children.begin() + std::ptrdiff_t(firstChild), node.children.end(), [&](NodeId child) {
        return tree[child].category == Category::Padding || isDimmed(view, child);
    });
}

} // namespace

TreemapWidget::TreemapWidget(View& view) : m_view(view)
{
    setAccessibleName(tr("Treemap"));
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setMinimumSize(200, 90);
    connect(&view, &View::mapChanged, this, &TreemapWidget::layOutAgain);
    connect(&view, &View::zoomChanged, this, &TreemapWidget::layOutAgain);
    connect(&view, &View::scopeChanged, this, &TreemapWidget::layOutAgain);
    connect(&view, &View::readerChanged, this, &TreemapWidget::layOutAgain);
    connect(&view, &View::selectionChanged, this, &TreemapWidget::announceSelection);
}

void TreemapWidget::layOutAgain()
{
    m_hovered = nullptr;
    m_picture = {};
    m_tiles = m_view.map() ? tilesFor(m_view.map()->tree, m_view.zoom(), rect(), font()) : std::vector<Tile>();
    announceSelection();
}

void TreemapWidget::announceSelection()
{
    const std::optional<NodeId> id = m_view.selected();
    setAccessibleDescription(id ? qs(m_view.map()->tree[*id].name + ", " + bytesText(m_view.map()->tree[*id].size))
                                : tr("Arrow keys select a tile, Enter zooms in and Backspace zooms out."));
    update();
}

void TreemapWidget::paintPicture()
{
    const Theme& theme = Theme::current();
    const Map& map = *m_view.map();
    m_picture = QPixmap(size() * devicePixelRatioF());
    m_picture.setDevicePixelRatio(devicePixelRatioF());
    m_picture.fill(theme.surface);
    QPainter painter(&m_picture);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(font());
    if (const int margin = std::max(12, (width() - 640) / 2); m_tiles.empty()) {
        painter.setPen(isOnlyMessages(map.snapshot()) ? theme.text : theme.muted);
        painter.drawText(rect().adjusted(margin, 0, -margin, 0), Qt::AlignCenter | Qt::TextWordWrap,
                         qs(whyEmpty(map.snapshot(), map.spec)));
    }

    const auto solid = [](const Tile& tile) { return tile.shape == Tile::Shape::Solid; };
    const auto found = [&](const Tile& tile) {
        return solid(tile) && matchesSearch(map.tree[tile.node].wholeName, m_view.search());
    };
    const auto unread = [&](const Tile& tile) {
        return !m_view.reader().empty() &&
               isDimmed(m_view, tile.node, tile.shape == Tile::Shape::Fold ? tile.firstFolded : 0);
    };
    const bool anyFound = std::ranges::any_of(m_tiles, found);
    paintTiles(painter, map.tree, m_tiles, theme,
               [&](const Tile& tile) { return (solid(tile) && anyFound && !found(tile)) || unread(tile); });
}

void TreemapWidget::paintEvent(QPaintEvent*)
{
    if (!m_view.map())
        return;
    if (m_picture.isNull() || m_picture.devicePixelRatio() != devicePixelRatioF())
        paintPicture();
    QPainter painter(this);
    painter.drawPixmap(0, 0, m_picture);
    painter.setRenderHint(QPainter::Antialiasing);

    const Theme& theme = Theme::current();
    const auto outline = [&](const QRectF& area, const QColor& color, qreal width, qreal inset) {
        painter.setPen(QPen(color, width));
        painter.drawRoundedRect(area.adjusted(inset, inset, -inset, -inset), 3, 3);
    };
    if (m_hovered != nullptr)
        outline(toQRect(m_hovered->rect), theme.muted, 1.5, 0.75);
    if (const Tile* tile = selectedTile()) {
        // Two rings, so that one of them stands out on any colour.
        outline(toQRect(tile->rect), theme.surface, 1.5, 2.5);
        outline(toQRect(tile->rect), theme.text, 2, 1);
    } else if (hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange)) {
        outline(rect(), theme.accent, 1, 0.5);
    }
}

void TreemapWidget::resizeEvent(QResizeEvent*)
{
    layOutAgain();
}

void TreemapWidget::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::StyleChange || event->type() == QEvent::FontChange)
        layOutAgain();
}

void TreemapWidget::leaveEvent(QEvent*)
{
    m_hovered = nullptr;
    update();
}

void TreemapWidget::mouseMoveEvent(QMouseEvent* event)
{
    const Tile* tile = tileAt(m_tiles, event->position().x(), event->position().y());
    if (std::exchange(m_hovered, tile) == tile)
        return;
    update();
    QString tip;
    if (tile != nullptr) {
        const Tree& tree = m_view.map()->tree;
        if (tile->shape == Tile::Shape::Fold)
            tip = tipHtml(tileLabel(tree, *tile), {{"Size", bytesText(tile->size)}, {"Listed", "in the table"}});
        else
            tip = tipHtml(tree[tile->node].wholeName, factsOf(tree, tile->node));
    }
    QToolTip::showText(event->globalPosition().toPoint(), tip, this, rect());
}

void TreemapWidget::mousePressEvent(QMouseEvent* event)
{
    if (event->button() == Qt::BackButton)
        m_view.zoomOut();
    else
        select(tileAt(m_tiles, event->position().x(), event->position().y()));
}

void TreemapWidget::mouseDoubleClickEvent(QMouseEvent* event)
{
    if (event->button() == Qt::LeftButton)
        zoomInto(tileAt(m_tiles, event->position().x(), event->position().y()));
}

void TreemapWidget::keyPressEvent(QKeyEvent* event)
{
    switch (event->key()) {
    case Qt::Key_Left:
        return moveSelection({-1, 0});
    case Qt::Key_Right:
        return moveSelection({1, 0});
    case Qt::Key_Up:
        return moveSelection({0, -1});
    case Qt::Key_Down:
        return moveSelection({0, 1});
    case Qt::Key_Return:
    case Qt::Key_Enter:
        return zoomInto(selectedTile());
    case Qt::Key_Backspace:
        return m_view.zoomOut();
    case Qt::Key_Escape:
        return select(nullptr);
    default:
        QWidget::keyPressEvent(event);
    }
}

const Tile* TreemapWidget::selectedTile() const
{
    const std::optional<NodeId> id = m_view.selected();
    return id ? tileOf(m_view.map()->tree, m_tiles, *id) : nullptr;
}

void TreemapWidget::select(const Tile* tile)
{
    if (tile == nullptr)
        m_view.select(std::nullopt);
    else if (tile->shape == Tile::Shape::Fold)
        m_view.select(m_view.map()->tree[tile->node].children[tile->firstFolded]);
    else
        m_view.select(tile->node);
}

void TreemapWidget::zoomInto(const Tile* tile)
{
    if (tile == nullptr)
        return;
    const Node& node = m_view.map()->tree[tile->node];
    if (tile->shape == Tile::Shape::Fold)
        m_view.zoomTo({tile->node, tile->firstFolded});
    else if (node.isGroup())
        m_view.zoomTo({tile->node});
    else if (node.parent != m_view.zoom().group)
        m_view.zoomTo({node.parent});
}

void TreemapWidget::moveSelection(QPointF direction)
{
    const Tile* current = selectedTile();
    const QRectF from = current != nullptr ? toQRect(current->rect) : QRectF();
    const Tile* nearest = nullptr;
    qreal least = std::numeric_limits<qreal>::max();
    for (const Tile& tile : m_tiles) {
        if (tile.shape == Tile::Shape::Frame || &tile == current)
            continue;
        const QRectF to = toQRect(tile.rect);
        const QPointF step = to.center() - from.center();
        const QPointF reach(to.width() + from.width(), to.height() + from.height());
        const qreal gap = QPointF::dotProduct(step, direction) - std::abs(QPointF::dotProduct(reach, direction)) / 2;
        if (current == nullptr || current->shape == Tile::Shape::Frame) {
            if (current == nullptr || from.contains(to.center()))
                return select(&tile);
            continue;
        }
        const qreal aside = std::abs(QPointF::dotProduct(step, direction.transposed()));
        if (gap > -1 && 2 * gap + aside < least) {
            least = 2 * gap + aside;
            nearest = &tile;
        }
    }
    if (nearest != nullptr)
        select(nearest);
}

} // namespace cuatlas

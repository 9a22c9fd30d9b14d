#include "ui/render/strip.h"

#include "core/base/text.h"
#include "core/model/labels.h"
#include "core/model/symbols.h"

#include <cmath>

namespace cuatlas {
namespace {

constexpr qreal stripHeight = 20;
constexpr qreal markHeight = 5;

} // namespace

Strip::Strip(const Tree& tree, NodeId near)
    : m_tree(&tree), m_region(tree.regionNear(near)), m_allocations(tree.allocationsOf(m_region))
{
    if (m_region == nullptr)
        return;
    m_extent = tree.categories.contains(Category::Free) ? *m_region->limit : m_region->used;
    for (const Allocation& allocation : m_region->allocations)
        if (allocation.kind == AllocationKind::Padding)
            m_paddings.push_back(allocation.offset + allocation.size / 2);
}

qreal Strip::height(const QFont& font)
{
    return std::ceil(markHeight + stripHeight + 3 + QFontMetricsF(font).height());
}

QString Strip::caption() const
{
    if (m_region == nullptr)
        return {};
    std::string text = m_region->offsetsKnown ? "In order of address" : "Order not known: only the sizes are real";
    if ((*m_tree)[Tree::root].region == nullptr && !m_allocations.empty()) {
        const Function* owner = (*m_tree)[m_allocations.front()].owner;
        text += " (" + (owner != nullptr ? shortName(owner->symbol) : regionLabel(*m_region)) + ")";
    }
    return qs(text);
}

qreal Strip::xOf(const QRectF& rect, Bytes offset) const
{
    return rect.left() + rect.width() * double(offset) / double(m_extent);
}

std::optional<NodeId> Strip::nodeAt(const QRectF& rect, qreal x) const
{
    const auto found = std::ranges::partition_point(
        m_allocations, [&](NodeId id) { return xOf(rect, (*m_tree)[id].allocation->end()) <= x; });
    return found == m_allocations.end() ? std::nullopt : std::optional(*found);
}

void Strip::paint(QPainter& painter, const QRectF& rect, const Theme& theme, std::optional<NodeId> selected) const
{
    if (m_extent == 0)
        return;
    const QRectF bar(rect.left(), std::round(rect.top() + markHeight), rect.width(), stripHeight);
    paintCategory(painter, bar, Category::Free, theme);
    paintAllocations(painter, bar, theme);

    if (m_region->overflows()) {
        const qreal x = std::min(xOf(bar, *m_region->limit), bar.right() - 3);
        paintOverflow(painter, {QPointF(x, bar.center().y() + 2), bar.bottomRight()});
        painter.fillRect(QRectF(x - 2, rect.top(), 2, markHeight + stripHeight + 3), theme.text);
    }
    if (selected && (*m_tree)[*selected].region == m_region && (*m_tree)[*selected].variable() != nullptr) {
        const Allocation& allocation = *(*m_tree)[*selected].variable();
        painter.setPen(QPen(theme.text, 2));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(QRectF(QPointF(xOf(bar, allocation.offset), bar.top() - 1),
                                QPointF(xOf(bar, allocation.end()), bar.bottom() + 1)));
    }
    paintScale(painter, bar, {QPointF(rect.left(), bar.bottom() + 3), rect.bottomRight()}, theme);
}

void Strip::paintAllocations(QPainter& painter, const QRectF& bar, const Theme& theme) const
{
    // Going by pixels keeps the cost the same however many allocations there are.
    for (qreal x = bar.left(); x < bar.right();) {
        const std::optional<NodeId> id = nodeAt(bar, x);
        if (!id)
            break;
        const Node& node = (*m_tree)[*id];
        const qreal end = std::max(xOf(bar, node.allocation->end()), x + 1);
        const qreal width = std::round(end) - std::round(x);
        const QRectF part(std::round(x), bar.top(), width > 3 ? width - 1 : width, bar.height());
        paintCategory(painter, part, node.category, theme);
        if (part.width() > 44)
            paintText(painter, part.adjusted(4, 0, -4, 0), qs(node.label), inkOn(theme.colorOf(node.category)));
        x = end;
    }

    // Padding is mostly far thinner than a pixel, so a notch above the bar says where it is.
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme.muted);
    for (auto padding = m_paddings.begin(); padding != m_paddings.end();) {
        const qreal x = xOf(bar, *padding);
        padding =
            std::partition_point(padding, m_paddings.end(), [&](Bytes at) { return xOf(bar, at) < x + markHeight; });
        painter.drawPolygon(QPolygonF(
            {QPointF(x - 3, bar.top() - markHeight), QPointF(x + 3, bar.top() - markHeight), QPointF(x, bar.top())}));
    }
}

void Strip::paintScale(QPainter& painter, const QRectF& bar, QRectF line, const Theme& theme) const
{
    const bool endsAtLimit = m_region->limit == m_extent;
    const QString end = (endsAtLimit ? "limit " : "") + qs(grouped(m_extent));
    line.setRight(line.right() - 12 -
                  paintText(painter, line, end, m_region->overflows() ? theme.over : theme.muted, Qt::AlignRight));
    if (m_region->overflows()) {
        const QString limit = "limit " + qs(grouped(*m_region->limit));
        const qreal width = QFontMetricsF(painter.font()).horizontalAdvance(limit) + 1;
        line.setRight(std::max(std::min(line.right(), xOf(bar, *m_region->limit)), line.left() + width));
        line.setRight(line.right() - paintText(painter, line, limit, theme.text, Qt::AlignRight) - 12);
    }
    if (m_tree->constantCache && m_region->role == Role::User) {
        const qreal edge = xOf(bar, std::min(*m_tree->constantCache, m_extent));
        painter.fillRect(QRectF(QPointF(bar.left(), bar.bottom() + 1), QPointF(edge, bar.bottom() + 4)), theme.text);
        const QString cache = "▲ constant cache, " + shortBytes(*m_tree->constantCache) +
                              (*m_tree->constantCache > m_extent ? ": all of this fits" : ", to scale");
        line.setLeft(line.left() + paintText(painter, line.translated(0, 1), cache, theme.text) + 16);
    }
    paintText(painter, line, caption(), m_region->offsetsKnown ? theme.muted : theme.nearlyFull);
}

} // namespace cuatlas

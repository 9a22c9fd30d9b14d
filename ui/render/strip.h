#pragma once

#include "ui/render/drawing.h"

namespace cuatlas {

/// One region in order of address, with its limit and what lies past it.
class Strip {
public:
    /// Shows the region nearest to the node `near`. The tree must outlive the strip.
    Strip(const Tree& tree, NodeId near);

    static qreal height(const QFont& font);

    const Region* region() const { return m_region; }
    /// In order of address.
    const std::vector<NodeId>& allocations() const { return m_allocations; }
    /// What it shows, and whether the order is the real one.
    QString caption() const;
    std::optional<NodeId> nodeAt(const QRectF& rect, qreal x) const;
    void paint(QPainter& painter, const QRectF& rect, const Theme& theme, std::optional<NodeId> selected = {}) const;

private:
    qreal xOf(const QRectF& rect, Bytes offset) const;
    void paintAllocations(QPainter& painter, const QRectF& bar, const Theme& theme) const;
    void paintScale(QPainter& painter, const QRectF& bar, QRectF line, const Theme& theme) const;

    const Tree* m_tree;
    const Region* m_region;
    std::vector<NodeId> m_allocations;
    /// The middle of each stretch of padding.
    std::vector<Bytes> m_paddings;
    /// The bytes that the whole width stands for.
    Bytes m_extent = 0;
};

} // namespace cuatlas

#include "ui/widgets/map/allocation_model.h"

#include "core/base/text.h"
#include "core/present/search.h"
#include "ui/widgets/common/look.h"

#include <QGuiApplication>
#include <QPixmapCache>

namespace cuatlas {
namespace {

QPixmap swatchOf(const Node& node, bool dimmed)
{
    const QRectF area(0, 0, 12, 12);
    // Qt caches what it derives from a pixmap by its identity, so new ones on every paint would fill that cache.
    const QString key = QString("cuatlas swatch %1 %2 %3 %4")
                            .arg(node.pastLimit > 0 ? -1 : int(node.category))
                            .arg(int(dimmed))
                            .arg(int(Theme::current().isDark))
                            .arg(qGuiApp->devicePixelRatio());
    if (QPixmap painted; QPixmapCache::find(key, &painted))
        return painted;
    QPixmap swatch((area.size() * qGuiApp->devicePixelRatio()).toSize());
    swatch.setDevicePixelRatio(qGuiApp->devicePixelRatio());
    swatch.fill(Qt::transparent);
    QPainter painter(&swatch);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setOpacity(dimmed ? 0.25 : 1);
    if (node.pastLimit > 0)
        paintOverflow(painter, area);
    else
        paintCategory(painter, area, node.category, Theme::current(), 2);
    painter.end();
    QPixmapCache::insert(key, swatch);
    return swatch;
}

QVariant alignmentOf(int column)
{
    const bool number = column == AllocationModel::Size || column == AllocationModel::Offset;
    return int((number ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
}

} // namespace

AllocationModel::AllocationModel(const View& view) : m_view(view)
{
    connect(&view, &View::readerChanged, this, [this] {
        if (!m_rows.empty())
            emit dataChanged(index(0, Name), index(int(m_rows.size()) - 1, Size));
    });
}

void AllocationModel::show(MapPtr map, NodeId group, const std::string& search)
{
    beginResetModel();
    m_search = search;
    if (map != m_map || group != m_group) {
        m_map = std::move(map);
        m_group = group;
        m_sorted.clear();
        for (NodeId id = 0; m_map && id < m_map->tree.nodes.size(); ++id)
            if (m_map->tree[group].variable() != nullptr ? m_map->tree[id].parent == group
                                                         : m_map->tree[id].isItem() && m_map->tree.isWithin(id, group))
                m_sorted.push_back(id);
        sortRows();
    }
    filterRows();
    endResetModel();
}

void AllocationModel::filterRows()
{
    m_rows.clear();
    std::ranges::copy_if(m_sorted, std::back_inserter(m_rows),
                         [&](NodeId id) { return matchesSearch(m_map->tree[id].wholeName, m_search); });
    if (m_rows.empty())
        m_rows = m_sorted;
}

QModelIndex AllocationModel::indexOf(std::optional<NodeId> id) const
{
    const auto found = std::ranges::find(m_rows, id);
    return found == m_rows.end() ? QModelIndex() : index(int(found - m_rows.begin()), 0);
}

int AllocationModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : int(m_rows.size());
}

int AllocationModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : ColumnCount;
}

std::string AllocationModel::textOf(NodeId id, int column) const
{
    const Tree& tree = m_map->tree;
    const Node& node = tree[id];
    switch (column) {
    case Name:
        return node.name;
    case Size:
        return (node.confirmed ? "✓ " : "") + grouped(node.size);
    case Offset:
        return offsetOf(node);
    case Kind:
        return kindOf(node);
    default:
        return whenceOf(tree, id);
    }
}

QVariant AllocationModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const NodeId id = nodeAt(index.row());
    const Node& node = m_map->tree[id];
    const bool dimmed = node.allocation != nullptr && m_view.isDimmed(*node.allocation);
    switch (role) {
    case Qt::DisplayRole:
        return qs(textOf(id, index.column()));
    case Qt::ToolTipRole:
        return tipHtml(node.wholeName, factsOf(m_map->tree, id));
    case Qt::DecorationRole:
        return index.column() == Name ? swatchOf(node, dimmed) : QVariant();
    case Qt::ForegroundRole:
        return index.column() > Size || dimmed ? Theme::current().muted : QVariant();
    case Qt::TextAlignmentRole:
        return alignmentOf(index.column());
    default:
        return {};
    }
}

QVariant AllocationModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation == Qt::Horizontal && role == Qt::DisplayRole)
        return QStringList{tr("Name"), tr("Bytes"), tr("Offset"), tr("Kind"), tr("From")}.value(section);
    return role == Qt::TextAlignmentRole ? alignmentOf(section) : QVariant();
}

void AllocationModel::sort(int column, Qt::SortOrder order)
{
    beginResetModel();
    m_sortColumn = column;
    m_sortOrder = order;
    sortRows();
    filterRows();
    endResetModel();
}

void AllocationModel::sortRows()
{
    const auto sortBy = [&](auto keyOf) {
        std::vector<std::pair<decltype(keyOf(0)), NodeId>> keyed;
        keyed.reserve(m_sorted.size());
        for (const NodeId id : m_sorted)
            keyed.emplace_back(keyOf(id), id);
        std::stable_sort(keyed.begin(), keyed.end(), [&](const auto& a, const auto& b) {
            return m_sortOrder == Qt::AscendingOrder ? a.first < b.first : b.first < a.first;
        });
        std::ranges::transform(keyed, m_sorted.begin(), [](const auto& entry) { return entry.second; });
    };
    // Nodes are numbered region by region in order of offset, which keeps each region's rows together.
    if (m_sortColumn == Offset)
        sortBy([](NodeId id) { return id; });
    else if (m_sortColumn == Size)
        sortBy([&](NodeId id) { return m_map->tree[id].size; });
    else
        sortBy([&](NodeId id) { return qs(textOf(id, m_sortColumn)).toLower(); });
}

} // namespace cuatlas

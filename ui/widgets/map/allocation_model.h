#pragma once

#include "ui/state/view.h"

#include <QAbstractTableModel>

namespace cuatlas {

/// A row for each allocation inside one group of a map, or for each field of the variable that is zoomed into.
class AllocationModel : public QAbstractTableModel {
    Q_OBJECT
public:
    enum Column : std::uint8_t { Name, Size, Offset, Kind, Where, ColumnCount };

    explicit AllocationModel(const View& view);

    /// Keeps to the names that match `search`, unless none does: the search may be for a module or a kernel.
    void show(MapPtr map, NodeId group, const std::string& search);
    NodeId nodeAt(int row) const { return m_rows[std::size_t(row)]; }
    QModelIndex indexOf(std::optional<NodeId> id) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    void sort(int column, Qt::SortOrder order) override;

private:
    std::string textOf(NodeId id, int column) const;
    void sortRows();
    void filterRows();

    const View& m_view;
    MapPtr m_map;
    NodeId m_group = Tree::root;
    std::string m_search;
    /// All of the group's, so that a keystroke in the search sorts nothing.
    std::vector<NodeId> m_sorted;
    std::vector<NodeId> m_rows;
    int m_sortColumn = Size;
    Qt::SortOrder m_sortOrder = Qt::DescendingOrder;
};

} // namespace cuatlas

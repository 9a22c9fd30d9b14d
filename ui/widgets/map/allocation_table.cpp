#include "ui/widgets/map/allocation_table.h"

#include <QHeaderView>
#include <QKeyEvent>

namespace cuatlas {

AllocationTable::AllocationTable(View& view) : m_view(view), m_model(view)
{
    setAccessibleName(tr("Allocations"));
    setModel(&m_model);
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setTabKeyNavigation(false);
    setShowGrid(false);
    setWordWrap(false);
    setTextElideMode(Qt::ElideMiddle);
    setMinimumHeight(3 * fontMetrics().height());
    verticalHeader()->hide();
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    verticalHeader()->setMinimumSectionSize(0);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 7);

    QHeaderView* header = horizontalHeader();
    header->setHighlightSections(false);
    header->setSectionResizeMode(AllocationModel::Name, QHeaderView::Stretch);
    const int digit = fontMetrics().horizontalAdvance('0');
    header->resizeSection(AllocationModel::Size, 12 * digit);
    header->resizeSection(AllocationModel::Offset, 12 * digit);
    header->resizeSection(AllocationModel::Kind, 16 * digit);
    header->resizeSection(AllocationModel::Where, 19 * digit);
    header->setSortIndicator(AllocationModel::Size, Qt::DescendingOrder);
    setSortingEnabled(true);

    for (const auto signal : {&View::mapChanged, &View::zoomChanged, &View::scopeChanged})
        connect(&view, signal, this, [this] { m_model.show(m_view.map(), m_view.zoom().group, m_view.search()); });
    connect(&view, &View::specChanged, this, [this, digit] {
        if (isColumnHidden(AllocationModel::Offset) == m_view.spec().code)
            return;
        // Code has no offset, and comes from a module, whose name needs that room.
        setColumnHidden(AllocationModel::Offset, m_view.spec().code);
        setColumnWidth(AllocationModel::Where, (m_view.spec().code ? 31 : 19) * digit);
    });
    connect(&view, &View::selectionChanged, this, &AllocationTable::showSelection);
    connect(&m_model, &QAbstractItemModel::modelReset, this, &AllocationTable::showSelection);
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, [this](const QItemSelection& rows) {
        if (!rows.isEmpty())
            m_view.select(m_model.nodeAt(rows.first().top()));
    });
    connect(this, &QTableView::activated, this, [this](const QModelIndex& index) {
        m_view.zoomTo({m_view.map()->tree[m_model.nodeAt(index.row())].parent});
    });
}

void AllocationTable::showSelection()
{
    const QModelIndex index = m_model.indexOf(m_view.selected());
    if (!index.isValid())
        return clearSelection();
    selectionModel()->setCurrentIndex(index, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    scrollTo(index);
}

void AllocationTable::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Backspace)
        m_view.zoomOut();
    else
        QTableView::keyPressEvent(event);
}

} // namespace cuatlas

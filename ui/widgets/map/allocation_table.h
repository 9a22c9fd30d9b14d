#pragma once

#include "ui/widgets/map/allocation_model.h"

#include <QTableView>

namespace cuatlas {

/// The allocations of the view's map as a sortable table, with the view's selection.
class AllocationTable : public QTableView {
    Q_OBJECT
public:
    explicit AllocationTable(View& view);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void showSelection();

    View& m_view;
    AllocationModel m_model;
};

} // namespace cuatlas

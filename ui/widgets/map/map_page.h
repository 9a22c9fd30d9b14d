#pragma once

#include "ui/state/view.h"

#include <QWidget>

namespace cuatlas {

/// The view's map in all its forms: treemap, address strip, legend and table.
class MapPage : public QWidget {
    Q_OBJECT
public:
    explicit MapPage(View& view);

private:
    QLayout* makeFooter();
    void addCopyActions(QWidget* widget);

    View& m_view;
};

} // namespace cuatlas

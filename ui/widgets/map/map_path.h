#pragma once

#include "ui/state/view.h"

#include <QWidget>

class QBoxLayout;
class QTabBar;

namespace cuatlas {

/// The line above the treemap: the constant banks to choose from, or else the breadcrumb back from a zoom.
class MapPath : public QWidget {
    Q_OBJECT
public:
    explicit MapPath(View& view);

private:
    void listBanks();
    void listCrumbs();
    void addCrumb(const QString& text, const Zoom& zoom);

    View& m_view;
    QTabBar* m_banks;
    std::vector<std::optional<Role>> m_roles;
    QWidget* m_crumbs;
    QBoxLayout* m_crumbRow;
};

} // namespace cuatlas

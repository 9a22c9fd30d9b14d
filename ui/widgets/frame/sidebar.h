#pragma once

#include "ui/state/view.h"
#include "ui/widgets/frame/place_model.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;
class QTreeView;

namespace cuatlas {

/// Search, the architecture switch, and the modules and kernels of that architecture.
class Sidebar : public QWidget {
    Q_OBJECT
public:
    explicit Sidebar(View& view);

    void focusSearch();

private:
    void goToMatch();
    void listArchitectures();
    void showArch();
    void listPlaces();
    void showPlaces(const SurveyPtr& survey, const std::vector<ListedModule>& modules);
    void showCurrent();

    View& m_view;
    QLineEdit* m_search;
    QComboBox* m_archSwitch;
    std::vector<std::optional<Arch>> m_archs;
    QTreeView* m_tree;
    QLabel* m_count;
    PlaceModel* m_model;
    LatestJob m_job;
    LatestJob m_matchJob;
};

} // namespace cuatlas

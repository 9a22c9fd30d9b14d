#pragma once

#include "core/present/diff_words.h"
#include "core/treemap/diff_map.h"
#include "ui/state/view.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QStackedWidget;
class QTreeWidget;
class QTreeWidgetItem;

namespace cuatlas {

class DiffTreemap;

/// What grew, shrank, came and went since the baseline.
class DiffPage : public QWidget {
    Q_OBJECT
public:
    explicit DiffPage(View& view);

    /// Pin, open, unpin and export, for a menu.
    QList<QAction*> baselineActions() const { return {m_pin, m_open, m_unpin, m_export}; }

    bool showsDiff() const { return isVisible() && m_shown; }
    void chooseExport();
    void copyImage();

signals:
    /// A baseline was opened, so there is a diff to look at.
    void wanted();

protected:
    void showEvent(QShowEvent* event) override;

private:
    struct Shown {
        DiffPtr diff;
        DiffMapSpec spec;
        DiffSummary summary;
        std::vector<DiffTable> tables;
        DiffTree map;
    };

    QWidget* makeInvitation();
    QWidget* makeResults();
    void followBaseline();
    void refresh();
    void present();
    void chooseBaseline();
    const DiffRow* rowOf(QTreeWidgetItem* item) const;
    void selectRow(const DiffMark& mark);
    void reveal(QTreeWidgetItem* item);

    View& m_view;
    QAction* m_pin;
    QAction* m_open;
    QAction* m_unpin;
    QAction* m_export;
    QStackedWidget* m_stack;
    QLabel* m_invitation = nullptr;
    QLabel* m_against = nullptr;
    QLabel* m_headline = nullptr;
    QLabel* m_scope = nullptr;
    QComboBox* m_space = nullptr;
    DiffTreemap* m_treemap = nullptr;
    QTreeWidget* m_table = nullptr;

    /// Empty until the user picks one, and the gravest change's is shown.
    std::optional<DiffSpace> m_chosenSpace;
    std::shared_ptr<const Shown> m_shown;
    LatestJob m_job;
    LatestJob m_exportJob;
};

} // namespace cuatlas

#pragma once

#include "core/present/word_table.h"
#include "ui/state/view.h"
#include "ui/widgets/run/memory_views.h"

class QComboBox;
class QLabel;
class QTabWidget;

namespace cuatlas {

/// The launches that are known, and for a run its device memory.
class RunPage : public QWidget {
    Q_OBJECT
public:
    /// `start` asks for a program to run.
    RunPage(const View& view, QAction* start);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void follow();
    void showMoment();

    const View& m_view;
    SnapshotPtr m_shown;
    std::vector<RunMoment> m_moments;
    std::vector<WordTable> m_launchTables;
    QLabel* m_headline;
    QLabel* m_summary;
    QComboBox* m_moment;
    MemoryTreemap* m_treemap;
    MemoryChart* m_chart;
    QTabWidget* m_tables;
    LatestJob m_job;
};

} // namespace cuatlas

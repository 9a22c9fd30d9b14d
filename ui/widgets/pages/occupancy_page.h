#pragma once

#include "core/analysis/occupancy.h"
#include "ui/state/view.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QSpinBox;

namespace cuatlas {

class OccupancyChart;

/// Blocks per SM for a kernel of the selected module, and what limits them.
class OccupancyPage : public QWidget {
    Q_OBJECT
public:
    explicit OccupancyPage(const View& view);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void listKernels();
    /// From the real one, where it is known.
    void startFromLaunch();
    void refresh();

    const View& m_view;
    QComboBox* m_kernel;
    QSpinBox* m_threads;
    QSpinBox* m_dynamic;
    QLabel* m_answer;
    QLabel* m_steps;
    QLabel* m_stack;
    OccupancyChart* m_byThreads;
    OccupancyChart* m_byShared;
};

} // namespace cuatlas

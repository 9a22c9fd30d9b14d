#pragma once

#include "ui/state/view.h"
#include "ui/widgets/common/chart_view.h"

namespace cuatlas {

/// The headroom of the selected module's __constant__ bank over the edits so far.
class HistoryChart : public ChartView {
    Q_OBJECT
public:
    HistoryChart(const Document& document, const View& view);

protected:
    void populate() override;

private:
    const Document& m_document;
    const View& m_view;
};

} // namespace cuatlas

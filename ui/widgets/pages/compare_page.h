#pragma once

#include "core/pipeline/comparison.h"
#include "ui/state/document.h"

#include <QWidget>

class QPushButton;
class QTableWidget;

namespace cuatlas {

/// The headroom on each architecture, and on request with each installed toolkit.
class ComparePage : public QWidget {
    Q_OBJECT
public:
    explicit ComparePage(const Document& document);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void follow();
    void compareToolkitsNow();
    void fill(const std::vector<ComparisonRow>& rows);

    const Document& m_document;
    SurveyPtr m_shown;
    QTableWidget* m_table;
    QPushButton* m_compare;
    LatestJob m_job;
};

} // namespace cuatlas

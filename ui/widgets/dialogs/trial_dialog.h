#pragma once

#include "core/cure/trial.h"
#include "ui/state/document.h"

#include <QDialog>

namespace cuatlas {

/// Compiles one cure on a copy, and offers its patch. It deletes itself when it is closed.
class TrialDialog : public QDialog {
    Q_OBJECT
public:
    TrialDialog(const Document& document, const Finding& finding, QWidget* parent);

signals:
    void tried(const QString& summary);

private:
    void save();

    Trial m_trial;
    LatestJob m_job;
};

} // namespace cuatlas

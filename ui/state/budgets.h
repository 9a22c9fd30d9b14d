#pragma once

#include "core/budget/check.h"
#include "ui/state/document.h"

namespace cuatlas {

/// The document's map held against its budget file, again whenever either changes.
class Budgets : public QObject {
    Q_OBJECT
public:
    Budgets(Document& document, const Baseline& pinned);

    /// Instead of the cuatlas.toml in or above what is open. Empty goes back to that.
    void setFile(std::string path);
    const std::string& chosenFile() const { return m_chosenFile; }

    /// Null while there is no budget file. Its places are in `survey`, which can be a moment behind the document's.
    const CheckResult* result() const { return m_checked.result.get(); }
    const SurveyPtr& survey() const { return m_checked.survey; }
    std::optional<BudgetMark> markOf(const Snapshot& snapshot, const Gauge& gauge) const;
    /// Its `most` alone.
    std::optional<Bytes> mostOf(const Snapshot& snapshot, const Gauge& gauge) const;

signals:
    void changed();

private:
    struct Checked {
        SurveyPtr survey;
        std::shared_ptr<const CheckResult> result;
        /// The budget file's own baseline, kept until a watched file changes.
        SnapshotPtr baseline;
        std::vector<std::string> files;
    };

    void checkAgain();

    Document& m_document;
    const Baseline& m_pinned;
    std::string m_chosenFile;
    Checked m_checked;
    Watcher m_watcher;
    LatestJob m_job;
};

} // namespace cuatlas

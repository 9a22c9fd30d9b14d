#pragma once

#include "core/diff/diff.h"
#include "ui/state/document.h"

namespace cuatlas {

/// The map that the document's is compared with. It stays while other inputs are opened.
class Baseline : public QObject {
    Q_OBJECT
public:
    explicit Baseline(Document& document);

    /// Takes the document's map as it is now.
    void pin();
    /// Maps the request in the background, and runs its build scripts without asking.
    void open(Request request);
    void clear();

    /// Null while there is none.
    const SnapshotPtr& snapshot() const { return m_snapshot; }
    const std::string& name() const { return m_name; }
    /// From the baseline to the map on screen. It can be a moment behind that.
    const DiffPtr& diff() const { return m_diff; }
    bool isOpening() const { return m_isOpening; }
    /// What the last `open` could not read.
    const std::vector<Unread>& problems() const { return m_problems; }

signals:
    /// The baseline itself, or whether one is being opened.
    void changed();
    void diffChanged();

private:
    void adopt(SnapshotPtr snapshot, std::string name);
    void compare();

    Document& m_document;
    SnapshotPtr m_snapshot;
    std::string m_name;
    DiffPtr m_diff;
    std::vector<Unread> m_problems;
    bool m_isOpening = false;
    LatestJob m_openJob;
    LatestJob m_diffJob;
};

} // namespace cuatlas

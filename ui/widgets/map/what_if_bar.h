#pragma once

#include "ui/state/view.h"

#include <QWidget>

class QLabel;
class QMenu;
class QPushButton;

namespace cuatlas {

/// Says that the map is a what-if, and undoes it. It is hidden while the map is the real one.
class WhatIfBar : public QWidget {
    Q_OBJECT
public:
    explicit WhatIfBar(View& view);

    static bool canEdit(const MapSpec& map);

    /// The changes that can be imagined for the selected variable.
    QMenu* menu() const { return m_menu; }

private:
    /// Null unless a variable is selected.
    const Allocation* selectedVariable() const;
    Edit editOfSelection(Edit::Kind kind) const;
    void makeMenu();
    void push(Edit edit);
    void askForSize(Edit edit, const QString& question);
    void tryIt();
    void refresh();

    View& m_view;
    Document& m_document;
    QMenu* m_menu;
    QLabel* m_text;
    QPushButton* m_try;
};

} // namespace cuatlas

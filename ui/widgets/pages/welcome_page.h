#pragma once

#include "ui/widgets/dialogs/opener.h"

#include <QWidget>

class QBoxLayout;

namespace cuatlas {

/// What the window shows while it has no map: a drop target, the ways to open something, and recent items.
class WelcomePage : public QWidget {
    Q_OBJECT
public:
    /// `retry` are the actions that are offered when what is open gave no map.
    WelcomePage(const Document& document, Opener& opener, const QList<QAction*>& retry);

private:
    void listRecent();

    Opener& m_opener;
    QWidget* m_recent;
};

} // namespace cuatlas

#pragma once

#include "ui/state/view.h"

#include <QWidget>

class QLabel;

namespace cuatlas {

/// Says which kernel the map is lit for, and puts that out. It is hidden while nothing is dimmed for a kernel.
class ReaderNote : public QWidget {
public:
    explicit ReaderNote(View& view);

private:
    void refresh();

    View& m_view;
    QLabel* m_text;
};

} // namespace cuatlas

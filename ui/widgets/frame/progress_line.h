#pragma once

#include "ui/state/document.h"

#include <QWidget>

namespace cuatlas {

/// What the document is doing, with a bar and Cancel while it is busy.
class ProgressLine : public QWidget {
    Q_OBJECT
public:
    explicit ProgressLine(Document& document);
};

} // namespace cuatlas

#pragma once

#include "ui/state/document.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace cuatlas {

/// Names what could not be mapped, and why. It stays until that is mended or the user dismisses it.
class Banner : public QWidget {
    Q_OBJECT
public:
    explicit Banner(const Document& document);

signals:
    void detailsWanted();

private:
    void refresh();

    const Document& m_document;
    QLabel* m_text;
    QPushButton* m_details;
    QString m_dismissed;
};

} // namespace cuatlas

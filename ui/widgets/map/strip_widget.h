#pragma once

#include "ui/render/strip.h"
#include "ui/state/view.h"

#include <QWidget>

namespace cuatlas {

/// The address strip of the region that the selection, or else the zoom, is in.
class StripWidget : public QWidget {
    Q_OBJECT
public:
    explicit StripWidget(View& view);

    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void follow();
    QRectF area() const;

    View& m_view;
    MapPtr m_map;
    std::optional<Strip> m_strip;
};

} // namespace cuatlas

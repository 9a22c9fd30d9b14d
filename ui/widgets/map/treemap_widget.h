#pragma once

#include "ui/state/view.h"

#include <QWidget>

namespace cuatlas {

/// The view's map as tiles, with hover, selection and zoom by mouse or keyboard.
class TreemapWidget : public QWidget {
    Q_OBJECT
public:
    explicit TreemapWidget(View& view);

    const std::vector<Tile>& tiles() const { return m_tiles; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void layOutAgain();
    void paintPicture();
    void announceSelection();
    const Tile* selectedTile() const;
    void select(const Tile* tile);
    void zoomInto(const Tile* tile);
    void moveSelection(QPointF direction);

    View& m_view;
    std::vector<Tile> m_tiles;
    const Tile* m_hovered = nullptr;
    /// The tiles as last painted, so that a hover costs only its outline.
    QPixmap m_picture;
};

} // namespace cuatlas

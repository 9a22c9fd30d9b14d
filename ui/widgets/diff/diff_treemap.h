#pragma once

#include "core/treemap/diff_map.h"
#include "core/treemap/layout.h"

#include <QWidget>

namespace cuatlas {

/// A diff's tiles over their legend, with hover and zoom. The table beside it has the same for the keyboard.
class DiffTreemap : public QWidget {
    Q_OBJECT
public:
    DiffTreemap();

    /// `map` must keep its diff alive.
    void setMap(std::shared_ptr<const DiffTree> map, const DiffMapSpec& spec);
    const DiffTree* map() const { return m_map.get(); }
    const std::vector<Tile>& tiles() const { return m_tiles; }
    bool isZoomed() const { return m_zoom != Zoom(); }
    void zoomOut();

signals:
    void clicked(const cuatlas::DiffMark& mark);
    void zoomChanged();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    QRectF legendRect() const;
    void zoomTo(const Zoom& zoom);

    std::shared_ptr<const DiffTree> m_map;
    DiffMapSpec m_spec;
    Zoom m_zoom;
    std::vector<Tile> m_tiles;
};

} // namespace cuatlas

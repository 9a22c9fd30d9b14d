#pragma once

#include "core/treemap/diff_map.h"
#include "ui/widgets/common/zooming_treemap.h"

namespace cuatlas {

class DiffTreemap : public ZoomingTreemap {
    Q_OBJECT
public:
    DiffTreemap();

    /// `map` must keep its diff alive.
    void setMap(std::shared_ptr<const DiffTree> map, const DiffMapSpec& spec);
    const DiffTree* map() const { return m_map.get(); }

signals:
    void clicked(const cuatlas::DiffMark& mark);

protected:
    QString tipOf(const Tile& tile) const override;
    void tileClicked(const Tile& tile) override;
    void paintEvent(QPaintEvent* event) override;

private:
    std::shared_ptr<const DiffTree> m_map;
    DiffMapSpec m_spec;
};

} // namespace cuatlas

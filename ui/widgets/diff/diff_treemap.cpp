#include "ui/widgets/diff/diff_treemap.h"

#include "core/base/text.h"
#include "ui/render/diff_tiles.h"
#include "ui/widgets/common/look.h"

namespace cuatlas {

DiffTreemap::DiffTreemap()
{
    setAccessibleName(tr("Diff treemap"));
}

void DiffTreemap::setMap(std::shared_ptr<const DiffTree> map, const DiffMapSpec& spec)
{
    m_map = std::move(map);
    m_spec = spec;
    setTree(m_map ? std::shared_ptr<const Tree>(m_map, &m_map->tree) : nullptr);
}

QString DiffTreemap::tipOf(const Tile& tile) const
{
    return tile.shape == Tile::Shape::Fold
               ? tipHtml(tileLabel(m_map->tree, tile), {{"Gained or lost", bytesText(tile.size)}})
               : tipHtml(m_map->tree[tile.node].wholeName, factsOf(*m_map, tile.node));
}

void DiffTreemap::tileClicked(const Tile& tile)
{
    emit clicked(m_map->marks[tile.node]);
}

void DiffTreemap::paintEvent(QPaintEvent*)
{
    if (!m_map)
        return;
    const Theme& theme = Theme::current();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    if (tiles().empty()) {
        paintText(painter, rect(), qs(noDiffText(m_spec)), theme.muted, Qt::AlignHCenter);
        return;
    }
    paintDiffTiles(painter, *m_map, tiles(), theme);
    paintDiffLegend(painter, legendRect(), theme);
}

} // namespace cuatlas

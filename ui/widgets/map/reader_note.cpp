#include "ui/widgets/map/reader_note.h"

#include "core/base/text.h"
#include "core/model/symbols.h"
#include "ui/widgets/common/look.h"

#include <QPushButton>

namespace cuatlas {

ReaderNote::ReaderNote(View& view) : m_view(view), m_text(new ElidedLabel)
{
    m_text->setAccessibleName(tr("Lit for"));
    auto* all = new QPushButton(tr("Show All"));
    all->setFlat(true);
    QBoxLayout* layout = row(this);
    layout->addWidget(m_text, 1);
    layout->addWidget(all);
    connect(all, &QPushButton::clicked, this, [this] { m_view.setReader({}); });
    connect(&view, &View::mapChanged, this, &ReaderNote::refresh);
    connect(&view, &View::readerChanged, this, &ReaderNote::refresh);
    hide();
}

void ReaderNote::refresh()
{
    std::size_t known = 0;
    std::size_t read = 0;
    Bytes size = 0;
    if (const MapPtr& map = m_view.map(); map && !m_view.reader().empty()) {
        for (const Node& node : map->tree.nodes) {
            if (node.allocation == nullptr || node.owner != nullptr || !node.allocation->provenance().readBy)
                continue;
            const bool lit = !m_view.isDimmed(*node.allocation);
            ++known;
            read += std::size_t(lit);
            size += lit ? node.size : 0;
        }
    }
    setVisible(known > 0);
    const QString kernel = qs(shortName(m_view.reader()));
    // PTX shows that code names a variable, not whether it loads or stores.
    const QString verb = known > 0 && m_view.map()->spec.space == Space::Constant ? tr("reads") : tr("reads or writes");
    m_text->setText(read == 0       ? tr("%1 %2 none of these.").arg(kernel, verb)
                    : read == known ? tr("%1 %2 all of these.").arg(kernel, verb)
                                    : tr("In colour: the %1 that %2 %3, %4.")
                                          .arg(qs(counted(read, "variable")), kernel, verb, qs(bytesText(size))));
}

} // namespace cuatlas

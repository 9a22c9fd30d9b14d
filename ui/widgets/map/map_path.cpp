#include "ui/widgets/map/map_path.h"

#include "core/model/labels.h"
#include "core/treemap/map_choice.h"
#include "ui/widgets/common/look.h"

#include <QPushButton>
#include <QTabBar>

namespace cuatlas {

MapPath::MapPath(View& view)
    : m_view(view), m_banks(new QTabBar), m_crumbs(new QWidget), m_crumbRow(row(m_crumbs, {}, 0))
{
    m_banks->setObjectName("banks");
    m_banks->setAccessibleName(tr("Constant bank"));
    m_banks->setExpanding(false);
    m_crumbs->setAccessibleName(tr("Breadcrumb"));
    m_crumbs->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QBoxLayout* layout = row(this);
    layout->addWidget(m_banks, 1, Qt::AlignVCenter);
    layout->addWidget(m_crumbs, 1);
    setFixedHeight(fontMetrics().height() + 12);

    connect(&view, &View::mapChanged, this, &MapPath::listBanks);
    connect(&view, &View::mapChanged, this, &MapPath::listCrumbs);
    connect(&view, &View::zoomChanged, this, &MapPath::listCrumbs);
    connect(m_banks, &QTabBar::currentChanged, this,
            [this](int index) { m_view.setRole(m_roles[std::size_t(index)]); });
}

void MapPath::listBanks()
{
    if (!m_view.map() || m_view.map()->spec.space != Space::Constant)
        return;
    const Map& map = *m_view.map();
    const QSignalBlocker quiet(m_banks);
    m_roles.clear();
    const auto addTab = [&](std::optional<Role> role, const QString& text, std::string_view tip) {
        const int index = int(m_roles.size());
        if (index == m_banks->count())
            m_banks->addTab({});
        m_banks->setTabText(index, text);
        m_banks->setTabToolTip(index, qs(tip));
        m_roles.push_back(role);
        if (role == map.spec.role)
            m_banks->setCurrentIndex(index);
    };
    for (const BankChoice& bank : banksAt(map.snapshot(), map.spec.place, map.spec.role))
        addTab(bank.role, qs(bank.label), roleExplanation(bank.role));
    if (m_roles.size() > 1 || !map.spec.role)
        addTab(std::nullopt, tr("All"), "Every bank at one scale. Each has a limit of its own.");
    while (m_banks->count() > int(m_roles.size()))
        m_banks->removeTab(m_banks->count() - 1);
}

void MapPath::listCrumbs()
{
    while (const std::unique_ptr<QLayoutItem> item{m_crumbRow->takeAt(0)}) {
        if (QWidget* widget = item->widget()) {
            widget->hide();
            widget->deleteLater();
        }
    }
    if (!m_view.map())
        return;
    const Map& map = *m_view.map();
    const Zoom& zoom = m_view.zoom();
    const bool choosingBank = map.spec.space == Space::Constant && !map.spec.code && zoom == Zoom();
    m_banks->setVisible(choosingBank);
    m_crumbs->setVisible(!choosingBank);

    for (const NodeId id : map.tree.pathTo(zoom.group))
        addCrumb(qs(map.tree[id].label), {id});
    if (zoom.skipped > 0)
        addCrumb(tr("smaller items"), zoom);
    // Each kernel has a limit of its own, so their sum would mean nothing.
    const bool spansKernels = zoom == Zoom() && map.spec.space == Space::Shared && !map.spec.place.kernel;
    if (zoom.skipped == 0 && map.tree[zoom.group].isGroup() && !spansKernels)
        m_crumbRow->addWidget(plainLabel(shortBytes(map.tree.usedBy(zoom.group)), true));
    m_crumbRow->addStretch();
}

void MapPath::addCrumb(const QString& text, const Zoom& zoom)
{
    if (m_crumbRow->count() > 0)
        m_crumbRow->addWidget(plainLabel("›", true));
    auto* crumb = new QPushButton(
        withoutMnemonic(fontMetrics().elidedText(text, Qt::ElideMiddle, m_view.zoom() == Zoom() ? 480 : 280)));
    crumb->setFlat(true);
    crumb->setEnabled(zoom != m_view.zoom());
    crumb->setFocusPolicy(Qt::TabFocus);
    connect(crumb, &QPushButton::clicked, this, [this, zoom] { m_view.zoomTo(zoom); });
    m_crumbRow->addWidget(crumb);
}

} // namespace cuatlas

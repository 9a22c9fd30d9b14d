#include "ui/widgets/frame/banner.h"

#include "core/analysis/caveats.h"
#include "core/base/text.h"
#include "ui/widgets/common/look.h"

#include <QPushButton>

namespace cuatlas {

Banner::Banner(const Document& document)
    : m_document(document), m_text(plainLabel()), m_details(new QPushButton(tr("Details")))
{
    setObjectName("banner");
    setAccessibleName(tr("Message"));
    setAttribute(Qt::WA_StyledBackground);
    m_text->setWordWrap(true);
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_text->setMinimumWidth(100);
    auto* dismiss = new QPushButton(tr("Dismiss"));
    QBoxLayout* layout = row(this, {12, 5, 8, 6});
    layout->addWidget(m_text, 1);
    for (QPushButton* button : {m_details, dismiss}) {
        button->setFlat(true);
        layout->addWidget(button);
    }
    hide();

    connect(&document, &Document::resultChanged, this, &Banner::refresh);
    connect(m_details, &QPushButton::clicked, this, &Banner::detailsWanted);
    connect(dismiss, &QPushButton::clicked, this, [this] {
        m_dismissed = m_text->text();
        hide();
    });
    connect(&document, &Document::opening, this, [this] { m_dismissed.clear(); });
}

void Banner::refresh()
{
    constexpr qsizetype mostLines = 2;
    constexpr qsizetype longestLine = 400;
    const std::vector<Unread> problems = m_document.problems();
    const bool grave = !problems.empty() && (problems.front().isLoss() || !m_document.survey());

    QStringList lines;
    for (const UnreadGroup& group : groupUnread(problems))
        lines << (shortPath(qs(listedBriefly(group.inputs))) + ": " + qs(group.first->reason)).left(longestLine);
    for (const std::string& note : m_document.notes())
        lines << qs(note);
    if (const qsizetype more = lines.size() - mostLines; more > 0) {
        lines.resize(mostLines);
        lines.last() += tr(" (and %1 more)").arg(qs(grouped(std::uint64_t(more))));
    }
    if (m_document.isStale() && !lines.isEmpty())
        lines.first().prepend(tr("This is the last good map. "));

    m_text->setText(lines.join('\n'));
    setStyleFlag(this, "grave", grave);
    setVisible(!lines.isEmpty() && m_text->text() != m_dismissed);
}

} // namespace cuatlas

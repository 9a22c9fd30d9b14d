#include "ui/widgets/pages/compare_page.h"

#include "core/base/input_error.h"
#include "ui/widgets/common/look.h"

#include <QHeaderView>
#include <QPushButton>
#include <QTableWidget>

namespace cuatlas {
namespace {

Qt::Alignment alignmentUnder(int column)
{
    const bool isFigure = comparisonHeadings()[std::size_t(column)].ends_with("free");
    return Qt::AlignVCenter | (isFigure ? Qt::AlignRight : Qt::AlignLeft);
}

} // namespace

ComparePage::ComparePage(const Document& document)
    : m_document(document), m_table(new QTableWidget), m_compare(new QPushButton)
{
    QStringList headings;
    for (const std::string& heading : comparisonHeadings())
        headings << qs(heading);
    m_table->setAccessibleName(tr("Comparison"));
    m_table->setColumnCount(int(headings.size()));
    m_table->setHorizontalHeaderLabels(headings);
    m_table->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_table->horizontalHeader()->setStretchLastSection(true);
    m_table->verticalHeader()->hide();
    m_table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 12);
    m_table->setWordWrap(false);
    for (int column = 0; column < m_table->columnCount(); ++column)
        m_table->horizontalHeaderItem(column)->setTextAlignment(alignmentUnder(column));
    m_table->setShowGrid(false);
    m_table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    m_table->setSelectionBehavior(QAbstractItemView::SelectRows);

    QLabel* about =
        plainLabel(tr("Bytes left in the fullest module and kernel. For sources, Settings adds architectures."), true);
    about->setWordWrap(true);
    QBoxLayout* top = row();
    top->addWidget(about, 1);
    top->addWidget(m_compare);
    QBoxLayout* layout = column(this, {12, 10, 12, 8}, 8);
    layout->addLayout(top);
    layout->addWidget(m_table, 1);
    connect(m_compare, &QPushButton::clicked, this, &ComparePage::compareToolkitsNow);
    connect(&document, &Document::surveyChanged, this, &ComparePage::follow);
}

void ComparePage::showEvent(QShowEvent*)
{
    follow();
}

void ComparePage::follow()
{
    if (m_shown == m_document.realSurvey())
        return;
    m_job.cancel();
    m_shown = isVisible() ? m_document.realSurvey() : nullptr;
    if (!m_shown)
        return;
    m_compare->setVisible(m_shown->snapshot->toolkit.has_value());
    fill(rowsOf(*m_shown->snapshot));
}

void ComparePage::compareToolkitsNow()
{
    m_compare->setEnabled(false);
    m_compare->setText(tr("Compiling…"));
    m_job.start(
        [request = m_document.request(),
         installed = m_document.pipeline().installedToolkits](const std::stop_token& stop) {
            try {
                return compareToolkits(request, installed(), stop);
            } catch (const std::exception& error) {
                return std::vector<ComparisonRow>{{.remark = causeOf(error)}};
            }
        },
        [this](const std::vector<ComparisonRow>& rows) { fill(rows); });
}

void ComparePage::fill(const std::vector<ComparisonRow>& rows)
{
    m_compare->setEnabled(true);
    m_compare->setText(tr("Compile with Every Toolkit"));
    m_table->setRowCount(int(rows.size()));
    for (std::size_t index = 0; index < rows.size(); ++index) {
        int column = 0;
        for (const std::string& cell : rows[index].cells()) {
            auto* item = new QTableWidgetItem(qs(cell));
            if (rows[index].fit == Fit::Over)
                item->setForeground(Theme::current().over);
            item->setTextAlignment(alignmentUnder(column));
            item->setToolTip(tipHtml(cell));
            m_table->setItem(int(index), column++, item);
        }
    }
}

} // namespace cuatlas

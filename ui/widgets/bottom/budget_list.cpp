#include "ui/widgets/bottom/budget_list.h"

#include "ui/render/drawing.h"
#include "ui/state/budgets.h"
#include "ui/widgets/common/look.h"
#include "ui/widgets/common/sign_icon.h"

#include <QAction>
#include <QEvent>
#include <QFileDialog>

namespace cuatlas {
namespace {

QString placeOf(const std::string& file, int line)
{
    return QFileInfo(qs(file)).fileName() + (line > 0 ? ":" + QString::number(line) : "");
}

} // namespace

BudgetList::BudgetList(View& view) : MessageList(tr("Budgets")), m_view(view)
{
    Budgets& budgets = view.document().budgets();
    connect(&budgets, &Budgets::changed, this, &BudgetList::refresh);
    connect(this, &QListWidget::itemClicked, this, &BudgetList::reveal);
    connect(this, &QListWidget::itemActivated, this, &BudgetList::reveal);
    QAction* forget = addAction(tr("Use the Project's cuatlas.toml"), &budgets, [&budgets] { budgets.setFile({}); });
    connect(&budgets, &Budgets::changed, forget,
            [&budgets, forget] { forget->setEnabled(!budgets.chosenFile().empty()); });
    setContextMenuPolicy(Qt::ActionsContextMenu);
    refresh();
}

std::size_t BudgetList::countOf(const Document& document)
{
    const CheckResult* result = document.budgets().result();
    return result == nullptr ? 0 : std::ranges::count_if(result->diagnostics, [](const Diagnostic& it) {
        return it.kind != Diagnostic::Kind::Limit && it.kind != Diagnostic::Kind::Remark;
    });
}

void BudgetList::chooseFile(Document& document, QWidget* window)
{
    auto* dialog = new QFileDialog(window, tr("Use Budget File"), {}, tr("Budget files (*.toml)"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, &document,
            [&document](const QString& path) { document.budgets().setFile(path.toStdString()); });
    dialog->open();
}

void BudgetList::changeEvent(QEvent* event)
{
    QListWidget::changeEvent(event);
    if (event->type() == QEvent::StyleChange)
        refresh();
}

void BudgetList::refresh()
{
    clear();
    const CheckResult* result = m_view.document().budgets().result();
    if (result == nullptr) {
        addItem(tr("No budgets. Save a cuatlas.toml in the project with a line such as\n"
                   "min_headroom = \"4 KiB\"\nand the gauges show it. `cuatlas check --help` lists the keys."));
        item(0)->setFlags(Qt::NoItemFlags);
        return;
    }
    const Fit outcome = result->outcome == Outcome::Within ? Fit::Fits
                        : result->outcome == Outcome::Past ? Fit::Over
                                                           : Fit::Unknown;
    addItem(new QListWidgetItem(iconOf(outcome, *this),
                                qs(result->headline) + " (" + shortPath(qs(result->budgetFile)) + ")"));
    for (std::size_t index = 0; index < result->diagnostics.size(); ++index) {
        const Diagnostic& diagnostic = result->diagnostics[index];
        // Those are among the findings.
        if (diagnostic.kind == Diagnostic::Kind::Limit)
            continue;
        QString text = qs(diagnostic.message) + " (" + placeOf(result->budgetFile, diagnostic.budgetLine) + ")";
        if (!diagnostic.hint.empty())
            text += "\n" + qs(diagnostic.hint);
        const bool isBreach = diagnostic.kind == Diagnostic::Kind::Breach;
        auto* entry = new QListWidgetItem(iconOf(isBreach ? Fit::NearlyFull : Fit::Unknown, *this), text);
        entry->setData(Qt::UserRole, qulonglong(index));
        addItem(entry);
    }
}

void BudgetList::reveal(const QListWidgetItem* item)
{
    const Budgets& budgets = m_view.document().budgets();
    if (!item->data(Qt::UserRole).isValid() || budgets.survey() != m_view.survey())
        return;
    const Diagnostic& diagnostic = budgets.result()->diagnostics[item->data(Qt::UserRole).toULongLong()];
    if (diagnostic.place)
        m_view.reveal(*diagnostic.place, diagnostic.role, diagnostic.symbol);
}

} // namespace cuatlas

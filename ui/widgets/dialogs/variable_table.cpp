#include "ui/widgets/dialogs/variable_table.h"

#include "core/base/text.h"
#include "ui/widgets/common/look.h"

#include <QHeaderView>

#include <algorithm>

namespace cuatlas {
namespace {

enum VariableColumn : std::uint8_t { NameColumn, ValueColumn, MeaningColumn };

/// Holds the project's own value, and nothing where the user has chosen one.
constexpr int projectValueRole = Qt::UserRole;

bool isAboutCuda(const ProjectOption& option)
{
    return qs(option.name).contains("cuda", Qt::CaseInsensitive);
}

} // namespace

VariableTable::VariableTable(const std::vector<ProjectOption>& options, const std::vector<std::string>& chosen)
    : QTableWidget(0, 3)
{
    setHorizontalHeaderLabels({tr("Name"), tr("Value"), tr("Meaning")});
    horizontalHeader()->setStretchLastSection(true);
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft);
    verticalHeader()->hide();
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
    setWordWrap(false);
    setTabKeyNavigation(false);
    setSelectionMode(SingleSelection);
    setEditTriggers(DoubleClicked | SelectedClicked | EditKeyPressed | AnyKeyPressed);
    setToolTip(
        tr("Type a value to set it, and clear it to go back to the project's. The last row takes any other name."));

    std::vector<ProjectOption> rest = options;
    for (const std::string& variable : chosen) {
        ProjectOption option{variable.substr(0, variable.find('=')), std::string(after(variable, "="))};
        if (const auto known = std::ranges::find(rest, option.name, &ProjectOption::name); known != rest.end()) {
            option.description = known->description;
            rest.erase(known);
        }
        addVariable(option, true);
    }
    std::stable_partition(rest.begin(), rest.end(), isAboutCuda);
    for (const ProjectOption& option : rest)
        addVariable(option, false);
    addVariable({}, false);
    resizeColumnToContents(NameColumn);
    setColumnWidth(NameColumn, std::clamp(columnWidth(NameColumn), 120, 260));

    connect(this, &QTableWidget::cellChanged, this, [this](int line, int part) {
        if (line == rowCount() - 1 && part == NameColumn && !item(line, part)->text().isEmpty())
            addVariable({}, false);
    });
}

void VariableTable::addVariable(const ProjectOption& option, bool isChosen)
{
    const int line = rowCount();
    insertRow(line);
    auto* name = new QTableWidgetItem(qs(option.name));
    auto* value = new QTableWidgetItem(qs(option.value));
    auto* meaning = new QTableWidgetItem(option.name.empty() ? tr("Another variable") : qs(option.description));
    if (!option.name.empty())
        name->setFlags(Qt::ItemIsEnabled);
    if (isChosen)
        value->setFont(scaledFont(font(), 1, true));
    else
        value->setData(projectValueRole, qs(option.value));
    meaning->setFlags(Qt::NoItemFlags);
    if (!option.description.empty())
        meaning->setToolTip(tipHtml(option.description));
    setItem(line, ValueColumn, value);
    setItem(line, MeaningColumn, meaning);
    setItem(line, NameColumn, name);
}

std::vector<std::string> VariableTable::variables() const
{
    std::vector<std::string> all;
    for (int line = 0; line < rowCount(); ++line) {
        const QString name = item(line, NameColumn)->text().trimmed();
        const QTableWidgetItem& value = *item(line, ValueColumn);
        if (!name.isEmpty() && !value.text().isEmpty() && value.data(projectValueRole) != value.text())
            all.push_back((name + "=" + value.text()).toStdString());
    }
    return all;
}

} // namespace cuatlas

#include "ui/widgets/map/what_if_bar.h"

#include "core/base/text.h"
#include "core/model/symbols.h"
#include "ui/widgets/common/look.h"
#include "ui/widgets/dialogs/trial_dialog.h"

#include <QInputDialog>
#include <QMenu>
#include <QPushButton>

namespace cuatlas {

using Kind = Edit::Kind;

WhatIfBar::WhatIfBar(View& view)
    : m_view(view), m_document(view.document()), m_menu(new QMenu(tr("What If"), this)), m_text(plainLabel()),
      m_try(new QPushButton(tr("Try It")))
{
    setObjectName("banner");
    setAccessibleName(tr("What-if"));
    setAttribute(Qt::WA_StyledBackground);
    m_text->setWordWrap(true);
    m_try->setShortcut(tr("Ctrl+T"));
    auto* undo = new QPushButton(tr("Undo"));
    undo->setShortcut(QKeySequence::Undo);
    auto* reset = new QPushButton(tr("Back to the Real Map"));
    QBoxLayout* layout = row(this, {12, 4, 8, 4});
    layout->addWidget(m_text, 1);
    for (QPushButton* button : {m_try, undo, reset})
        layout->addWidget(button);

    connect(m_try, &QPushButton::clicked, this, &WhatIfBar::tryIt);
    connect(undo, &QPushButton::clicked, this, [this] {
        const std::vector<Edit>& edits = m_document.whatIf();
        m_document.setWhatIf({edits.begin(), edits.end() - (edits.empty() ? 0 : 1)});
    });
    connect(reset, &QPushButton::clicked, this, [this] { m_document.setWhatIf({}); });
    connect(&view, &View::mapChanged, this, &WhatIfBar::refresh);
    makeMenu();
    hide();
}

const Allocation* WhatIfBar::selectedVariable() const
{
    const std::optional<NodeId> id = m_view.selected();
    const Node* node = id ? &m_view.map()->tree[*id] : nullptr;
    const bool editable = node != nullptr && node->allocation != nullptr &&
                          node->allocation->kind == AllocationKind::Variable && !node->allocation->symbol.empty();
    return editable ? node->allocation : nullptr;
}

Edit WhatIfBar::editOfSelection(Kind kind) const
{
    return editOf(kind, *selectedVariable(), m_view.map()->spec.space);
}

bool WhatIfBar::canEdit(const MapSpec& map)
{
    return map.role == Role::User || map.space == Space::Global || map.space == Space::Shared;
}

void WhatIfBar::makeMenu()
{
    QAction* move =
        m_menu->addAction(tr("Move to Global Memory"), this, [this] { push(editOfSelection(Kind::MoveToGlobal)); });
    QAction* remove = m_menu->addAction(tr("Remove"), this, [this] { push(editOfSelection(Kind::Remove)); });
    move->setShortcut(tr("Ctrl+G"));
    QAction* resize = m_menu->addAction(tr("Resize…"), this, [this] {
        Edit edit = editOfSelection(Kind::Resize);
        edit.size = selectedVariable()->size;
        askForSize(std::move(edit), tr("The new size of %1, in bytes").arg(qs(shortName(selectedVariable()->symbol))));
    });
    QMenu* types = m_menu->addMenu(tr("Change Element Type"));
    for (const ElementType& type : elementTypes()) {
        types->addAction(qs(type.name), this, [this, type] {
            Edit edit = editOfSelection(Kind::Retype);
            edit.size = type.size;
            edit.alignment = type.alignment;
            edit.type = type.name;
            push(std::move(edit));
        });
    }
    m_menu->addSeparator();
    QAction* add = m_menu->addAction(tr("Add a Table…"), this, [this] {
        const auto added = std::ranges::count(m_document.whatIf(), Kind::Add, &Edit::kind);
        askForSize({.kind = Kind::Add,
                    .variable = "newTable" + (added > 0 ? std::to_string(added + 1) : ""),
                    .size = 4096,
                    .module = m_view.survey()->moduleAt(m_view.spec().place).name},
                   tr("The new table's size in bytes"));
    });

    const auto enable = [=, this] {
        const Allocation* variable = selectedVariable();
        move->setEnabled(variable != nullptr && m_view.map()->spec.space == Space::Constant);
        for (QAction* action : {remove, resize})
            action->setEnabled(variable != nullptr);
        types->setEnabled(variable != nullptr && elementCount(*variable));
        add->setEnabled(m_view.survey() && m_view.spec().role == Role::User &&
                        m_view.survey()->moduleAt(m_view.spec().place).userBank() != nullptr);
    };
    connect(&m_view, &View::selectionChanged, this, enable);
    connect(&m_view, &View::mapChanged, this, enable);
    enable();
}

void WhatIfBar::push(Edit edit)
{
    std::vector<Edit> edits = m_document.whatIf();
    edits.push_back(std::move(edit));
    m_document.setWhatIf(edits);
}

void WhatIfBar::askForSize(Edit edit, const QString& question)
{
    auto* dialog = new QInputDialog(window());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("What If"));
    dialog->setLabelText("<p>" + question.toHtmlEscaped() + "</p>");
    dialog->setIntRange(1, int(largestImagined));
    dialog->setIntValue(int(edit.size));
    connect(dialog, &QInputDialog::intValueSelected, this, [this, edit = std::move(edit)](int size) mutable {
        edit.size = Bytes(size);
        push(edit);
    });
    dialog->open();
}

void WhatIfBar::tryIt()
{
    const Snapshot& real = *m_document.realSurvey()->snapshot;
    const std::size_t module = m_view.spec().place.module;
    std::optional<Finding> cure;
    for (const Edit& edit : m_document.whatIf()) {
        for (const Allocation& variable : real.modules[module].userBank()->allocations) {
            if (demangled(variable.symbol) != edit.variable || variable.provenance().file != edit.file)
                continue;
            if (cure)
                cure->symbols.push_back(variable.symbol);
            else
                cure = cureOf(edit, variable, module);
            break;
        }
    }
    if (!cure)
        return;
    cure->cure = m_text->text().toStdString();
    (new TrialDialog(m_document, *cure, window()))->open();
}

void WhatIfBar::refresh()
{
    const std::vector<Edit>& edits = m_document.whatIf();
    setVisible(!edits.empty());
    if (edits.empty() || !m_view.survey())
        return;
    std::vector<std::string> texts;
    std::ranges::transform(edits, std::back_inserter(texts), &Edit::text);
    m_text->setText(tr("What if you %1?").arg(qs(listed(texts))));
    const Kind kind = edits.front().kind;
    m_try->setVisible((kind == Kind::MoveToGlobal || kind == Kind::Remove) && !edits.front().file.empty() &&
                      std::ranges::count(edits, kind, &Edit::kind) == std::ssize(edits) &&
                      std::ranges::count(edits, Space::Constant, &Edit::space) == std::ssize(edits) &&
                      m_view.survey()->moduleAt(m_view.spec().place).whatIf);
}

} // namespace cuatlas

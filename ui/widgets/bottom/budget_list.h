#pragma once

#include "ui/state/view.h"
#include "ui/widgets/common/message_list.h"

namespace cuatlas {

/// What is past a budget, and the mistakes in the budget file. A click shows the place on the map.
class BudgetList : public MessageList {
    Q_OBJECT
public:
    explicit BudgetList(View& view);

    /// Of the entries that are about a budget.
    static std::size_t countOf(const Document& document);
    /// Asks for a file to use instead of the project's cuatlas.toml.
    static void chooseFile(Document& document, QWidget* window);

protected:
    void changeEvent(QEvent* event) override;

private:
    void refresh();
    void reveal(const QListWidgetItem* item);

    View& m_view;
};

} // namespace cuatlas

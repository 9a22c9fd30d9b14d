#pragma once

#include "ui/state/view.h"
#include "ui/widgets/common/message_list.h"

#include <map>

class QPushButton;

namespace cuatlas {

/// The findings, gravest first. A click shows one on the map.
class FindingsList : public MessageList {
    Q_OBJECT
public:
    explicit FindingsList(View& view);

protected:
    void changeEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    /// The current finding, or else the first with a cure that can be tried.
    std::optional<std::size_t> toTry() const;
    void tryIt();
    void refresh();
    void reveal(const QListWidgetItem* item);

    View& m_view;
    SurveyPtr m_listed;
    QWidget* m_buttons;
    QPushButton* m_try;
    /// What the compiler made of a cure, by its finding's row.
    std::map<std::size_t, QString> m_tried;
};

} // namespace cuatlas

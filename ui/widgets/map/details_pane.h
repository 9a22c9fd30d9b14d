#pragma once

#include "ui/state/view.h"

#include <QTextBrowser>

namespace cuatlas {

/// All that is known of the selected allocation, kernel and module, as text that can be copied.
class DetailsPane : public QTextBrowser {
    Q_OBJECT
public:
    explicit DetailsPane(View& view);

protected:
    void changeEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void refresh();
    QString selectionHtml(const Map& map);
    QString readsHtml(const Map& map);
    QString link(const QString& html, std::function<void()> follow);
    QString sourceHtml(const std::string& file, int line);
    void openDeclaration();
    void open(const std::string& file, int line);
    QString kernelHtml(const Map& map);
    QString aboutHtml(const Map& map);
    QString moduleHtml(const Map& map);
    QString gaugesHtml(const Map& map, const Place& place);

    View& m_view;
    /// What the links lead to, by number.
    std::vector<std::function<void()>> m_links;
};

} // namespace cuatlas

#include "ui/widgets/help/manual_window.h"

#include "ui/widgets/common/look.h"
#include "ui/widgets/help/manual_page.h"

#include <QDesktopServices>
#include <QLineEdit>
#include <QListWidget>
#include <QRegularExpression>
#include <QScreen>

namespace cuatlas {
namespace {

QString fileOf(const QListWidgetItem* item)
{
    return item->data(Qt::UserRole).toString();
}

} // namespace

void ManualWindow::openAt(QWidget* origin, const QString& link)
{
    auto* manual = origin->window()->findChild<ManualWindow*>();
    if (manual == nullptr)
        manual = new ManualWindow(origin->window());
    manual->show();
    manual->raise();
    manual->activateWindow();
    manual->go(link);
}

ManualWindow::ManualWindow(QWidget* parent) : QDialog(parent), m_contents(new QListWidget), m_page(new ManualPage)
{
    setWindowTitle(tr("cuatlas Manual"));
    resize(QSize(1040, 760).boundedTo(screen()->availableSize() * 0.9));
    auto* words = new QLineEdit;
    words->setAccessibleName(tr("Search the manual"));
    words->setPlaceholderText(tr("Search, or paste an error"));
    words->setClearButtonEnabled(true);
    m_contents->setAccessibleName(tr("Contents"));
    m_contents->setSpacing(2);

    // The README's table is the table of contents.
    static const QRegularExpression entry(R"(\n\| \[([^\]]+)\]\(docs/([^)]+)\))");
    for (const QRegularExpressionMatch& match : entry.globalMatch(manualText("../README.md")))
        (new QListWidgetItem(match.captured(1), m_contents))->setData(Qt::UserRole, match.captured(2));

    auto* side = new QWidget;
    side->setFixedWidth(m_contents->sizeHintForColumn(0) + 48);
    QBoxLayout* list = column(side, {10, 10, 10, 10}, 8);
    list->addWidget(words);
    list->addWidget(m_contents);
    QBoxLayout* layout = row(this, {}, 0);
    layout->addWidget(side);
    layout->addWidget(m_page, 1);

    connect(words, &QLineEdit::textChanged, this, &ManualWindow::search);
    connect(m_contents, &QListWidget::currentItemChanged, this, [this, words](const QListWidgetItem* item) {
        if (item != nullptr)
            m_page->open(fileOf(item), searchWords(words->text()));
    });
    connect(m_page, &QTextBrowser::anchorClicked, this, [this](const QUrl& link) {
        if (link.isRelative())
            go(link.toString());
        else
            QDesktopServices::openUrl(link);
    });
}

void ManualWindow::go(const QString& link)
{
    const QString file = link.startsWith('#') ? m_page->file() : link.section('#', 0, 0);
    const QSignalBlocker quiet(m_contents);
    for (int index = 0; index < m_contents->count(); ++index)
        if (fileOf(m_contents->item(index)) == file)
            m_contents->setCurrentRow(index);
    m_page->open(file, link.section('#', 1));
}

void ManualWindow::search(const QString& words)
{
    const QString sought = searchWords(words);
    QString best;
    for (int index = 0; index < m_contents->count(); ++index) {
        QListWidgetItem* item = m_contents->item(index);
        const QString text = manualText(fileOf(item));
        item->setHidden(!text.simplified().contains(sought, Qt::CaseInsensitive));
        const bool inAHeading = text.contains("# " + sought, Qt::CaseInsensitive);
        if (!item->isHidden() && (best.isEmpty() || inAHeading))
            best = fileOf(item);
    }
    // A letter or two are on every page.
    if (sought.size() > 2 && !best.isEmpty())
        go(best + "#" + sought);
}

} // namespace cuatlas

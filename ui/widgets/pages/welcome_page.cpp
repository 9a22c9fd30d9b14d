#include "ui/widgets/pages/welcome_page.h"

#include "ui/widgets/common/look.h"

#include <QAction>
#include <QPushButton>
#include <QSvgRenderer>

namespace cuatlas {
namespace {

class Logo : public QWidget {
public:
    Logo() { setFixedSize(72, 72); }

protected:
    void paintEvent(QPaintEvent*) override
    {
        QPainter painter(this);
        QSvgRenderer(QString(":/cuatlas.svg")).render(&painter, rect());
    }
};

QPushButton* buttonFor(QAction* action, const QString& text)
{
    auto* button = new QPushButton(text);
    QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
    return button;
}

QWidget* centred(const QList<QPushButton*>& buttons)
{
    auto* line = new QWidget;
    QBoxLayout* layout = row(line, {0, 10, 0, 0}, 10);
    layout->addStretch();
    for (QPushButton* button : buttons)
        layout->addWidget(button);
    layout->addStretch();
    return line;
}

} // namespace

WelcomePage::WelcomePage(const Document& document, Opener& opener, const QList<QAction*>& retry)
    : m_opener(opener), m_recent(new QWidget)
{
    auto* title = new ElidedLabel;
    title->setAlignment(Qt::AlignHCenter);
    title->setFont(scaledFont(font(), 1.7, true));
    QLabel* hint = plainLabel({}, true);
    hint->setAlignment(Qt::AlignHCenter);

    QPushButton* folder = buttonFor(opener.folderAction(), tr("Open Folder…"));
    folder->setDefault(true);
    QWidget* ways = centred({folder, buttonFor(opener.filesAction(), tr("Open Files…")),
                             buttonFor(opener.buildAction(), tr("Build with My Command…")),
                             buttonFor(opener.exampleAction(), tr("Open the Example"))});
    QList<QPushButton*> runButtons{buttonFor(opener.runAction(), tr("Run My Program…"))};
    for (QAction* action : opener.cacheActions())
        runButtons << buttonFor(action, action->text());
    QWidget* runs = centred(runButtons);
    QList<QPushButton*> retryButtons;
    for (QAction* action : retry)
        retryButtons << buttonFor(action, action->iconText());
    QWidget* retries = centred(retryButtons);

    auto* target = new QFrame;
    target->setObjectName("dropTarget");
    target->setAccessibleName(tr("Drop target"));
    QBoxLayout* inside = column(target, {24, 12, 24, 12}, 10);
    inside->addStretch();
    inside->addWidget(new Logo, 0, Qt::AlignHCenter);
    for (QWidget* part : std::initializer_list<QWidget*>{title, hint, retries, ways, runs, m_recent})
        inside->addWidget(part);
    inside->addStretch();
    column(this, {28, 24, 28, 24})->addWidget(target);
    column(m_recent, {0, 18, 0, 0}, 2);
    setFocusProxy(folder);

    const auto refresh = [this, &document, title, hint, ways, runs, retries] {
        const bool busy = document.isBusy();
        const bool failed = document.isOpen() && !busy && !document.survey();
        title->setText(busy     ? tr("Mapping…")
                       : failed ? tr("No map of %1").arg(qs(document.title()))
                                : tr("Drop a CUDA project here"));
        hint->setText(busy ? qs(document.progress().step).left(100)
                      : failed
                          ? tr("The message above says why. Mend that and the map appears, or open something else.")
                          : tr("A project's folder, a .cu or .ptx file, or any object, library, program or wheel.\n"
                               "A build that fails is welcome, and so is its log: paste it with Ctrl+V."));
        ways->setVisible(!busy);
        runs->setVisible(!busy);
        retries->setVisible(failed);
        m_recent->setVisible(!busy && !failed);
    };
    connect(&document, &Document::statusChanged, this, refresh);
    connect(&opener, &Opener::recentChanged, this, &WelcomePage::listRecent);
    refresh();
    listRecent();
}

void WelcomePage::listRecent()
{
    constexpr qsizetype mostShown = 5;
    for (QWidget* old : m_recent->findChildren<QWidget*>()) {
        old->hide();
        old->deleteLater();
    }
    const auto add = [&](QWidget* widget) {
        m_recent->layout()->addWidget(widget);
        m_recent->layout()->setAlignment(widget, Qt::AlignHCenter);
    };
    const QList<QStringList> recent = m_opener.recent().mid(0, mostShown);
    if (!recent.isEmpty())
        add(plainLabel(tr("Recent"), true));
    for (const QStringList& paths : recent) {
        auto* button = new QPushButton(fontMetrics().elidedText(Opener::labelOf(paths), Qt::ElideMiddle, 560));
        button->setFlat(true);
        connect(button, &QPushButton::clicked, this, [this, paths] { m_opener.openPaths(paths); });
        add(button);
    }
}

} // namespace cuatlas

#include "ui/widgets/help/help_menu.h"

#include "ui/widgets/help/manual_window.h"

#include <QMenuBar>
#include <QMessageBox>

namespace cuatlas {

void addHelpMenu(QMenuBar* bar)
{
    QMenu* menu = bar->addMenu(QMenu::tr("&Help"));
    const auto addPage = [&](const QString& title, const QString& link, const QKeySequence& keys = {}) {
        menu->addAction(title, keys, bar, [bar, link] { ManualWindow::openAt(bar, link); });
    };
    addPage(QMenu::tr("&Manual"), "walkthrough.md", Qt::Key_F1);
    addPage(QMenu::tr("What Is a &Constant Bank?"), "memory.md");
    addPage(QMenu::tr("&Reading a Map"), "window.md#reading-a-map");
    addPage(QMenu::tr("&Keys"), "window.md#keys");
    menu->addSeparator();
    menu->addAction(QMenu::tr("&About cuatlas"), bar, [bar] {
        QMessageBox::about(bar->window(), QMenu::tr("About cuatlas"),
                           QMenu::tr("<b>cuatlas %1</b><p>A memory-map visualizer for CUDA.</p>"
                                     "<p>Free software under the GNU General Public License, version 3.</p>")
                               .arg(CUATLAS_VERSION));
    });
}

} // namespace cuatlas

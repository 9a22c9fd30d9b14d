#include "ui/widgets/bottom/source_view.h"

#include "ui/state/editor.h"
#include "ui/widgets/common/look.h"

#include <QDesktopServices>
#include <QFile>
#include <QInputDialog>
#include <QTextStream>
#include <QUrl>

namespace cuatlas {

QString declarationHtml(const QString& path, int line)
{
    constexpr int around = 2;
    constexpr int longestShown = 160;
    QFile file(path);
    if (!isSourceFile(path) || !file.open(QIODevice::ReadOnly))
        return {};
    const Theme& theme = Theme::current();
    QTextStream stream(&file);
    QString rows;
    for (int number = 1; number <= line + around && !stream.atEnd(); ++number) {
        const QString text = stream.readLine();
        if (number >= line - around)
            rows +=
                QString(
                    "<tr><td align=right style='color:%1; white-space:pre'><small>%2 </small></td>"
                    "<td width=100% style='color:%3; white-space:pre-wrap'><small><code>%4</code></small></td></tr>")
                    .arg(theme.muted.name(), QString::number(number),
                         (number == line ? theme.text : theme.muted).name(),
                         (text.size() > longestShown ? text.left(longestShown) + "…" : text).toHtmlEscaped());
    }
    return QString("<table width=100% cellspacing=0 cellpadding=1 bgcolor='%1'>%2</table>")
        .arg(theme.sunken.name(), rows);
}

QString openInEditor(const QString& path, int line)
{
    if (!isSourceFile(path))
        return QObject::tr("%1 is not a source file on this machine").arg(path);
    if (const QString command = editorCommand(Preferences().editor()); !command.isEmpty())
        return startEditor(command, path, line);
    return QDesktopServices::openUrl(QUrl::fromLocalFile(path))
               ? QString()
               : QObject::tr("the desktop has no editor for %1; name one with View > Choose Editor").arg(path);
}

void chooseEditor(QWidget* parent)
{
    auto* dialog = new QInputDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(QObject::tr("Choose Editor"));
    dialog->setLabelText(QObject::tr("The command that opens a declaration. %f is the file and %l the line.\n"
                                     "Leave it empty for your desktop's choice."));
    dialog->setComboBoxItems(QStringList{Preferences().editor()} + installedEditors());
    dialog->setComboBoxEditable(true);
    QObject::connect(dialog, &QInputDialog::textValueSelected,
                     [](const QString& command) { Preferences().setEditor(command.trimmed()); });
    dialog->open();
}

} // namespace cuatlas

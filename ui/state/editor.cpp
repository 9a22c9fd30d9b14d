#include "ui/state/editor.h"

#include <QFileInfo>
#include <QProcess>
#include <QStandardPaths>

namespace cuatlas {
namespace {

/// Only those that open a window of their own.
QStringList knownEditors()
{
    return {"code -g %f:%l", "codium -g %f:%l",      "cursor -g %f:%l",          "clion --line %l %f",
            "zed %f:%l",     "subl %f:%l",           "qtcreator -client %f:%l",  "kate --line %l %f",
            "geany +%l %f",  "gedit +%l %f",         "gnome-text-editor +%l %f", "gvim +%l %f",
            "emacs +%l %f",  "emacsclient -n +%l %f"};
}

QString programOf(const QString& command)
{
    return QFileInfo(QProcess::splitCommand(command).value(0)).fileName();
}

} // namespace

bool isSourceFile(const QString& path)
{
    static const QStringList endings{"cu", "cuh", "h", "hh", "hpp", "hxx", "inl", "inc", "c", "cc", "cpp", "cxx"};
    const QFileInfo file(path);
    return file.isAbsolute() && file.isFile() && endings.contains(file.suffix().toLower());
}

QStringList installedEditors()
{
    QStringList commands = knownEditors();
    commands.removeIf(
        [](const QString& command) { return QStandardPaths::findExecutable(programOf(command)).isEmpty(); });
    return commands;
}

QString editorCommand(const QString& preferred)
{
    if (QString named = qEnvironmentVariable("CUATLAS_EDITOR", preferred); !named.trimmed().isEmpty())
        return named;
    for (const char* variable : {"VISUAL", "EDITOR"})
        for (const QString& command : installedEditors())
            if (programOf(command) == programOf(qEnvironmentVariable(variable)))
                return command;
    return {};
}

QString startEditor(const QString& command, const QString& path, int line)
{
    QStringList words = QProcess::splitCommand(command);
    if (!command.contains("%f"))
        words << "%f";
    words.replaceInStrings("%l", QString::number(line)).replaceInStrings("%f", path);
    return QProcess::startDetached(words.front(), words.mid(1))
               ? QString()
               : QObject::tr("%1 did not start; see View > Choose Editor").arg(words.front());
}

} // namespace cuatlas

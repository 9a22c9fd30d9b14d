#pragma once

#include <QStringList>

namespace cuatlas {

/// A binary's debug records can name any path, and the desktop would run some kinds of file.
bool isSourceFile(const QString& path);

/// Commands for the well-known editors that are on PATH. In each, %f is the file and %l the line.
QStringList installedEditors();

/// CUATLAS_EDITOR; or else `preferred`; or else a well-known editor that VISUAL or EDITOR names. Empty leaves it to
/// the desktop, which cannot be told a line.
QString editorCommand(const QString& preferred);

/// Returns why that failed, or nothing.
QString startEditor(const QString& command, const QString& path, int line);

} // namespace cuatlas

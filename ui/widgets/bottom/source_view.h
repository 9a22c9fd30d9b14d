#pragma once

#include <QString>

class QWidget;

namespace cuatlas {

/// The lines around a declaration, as rich text. Empty where its file is not a source file on this machine.
QString declarationHtml(const QString& path, int line);

/// In the user's editor, or else as the desktop opens such a file. Returns why that failed, or nothing.
QString openInEditor(const QString& path, int line);

/// Asks which editor that is, and remembers the answer.
void chooseEditor(QWidget* parent);

} // namespace cuatlas

#pragma once

#include <QDialog>

class QListWidget;

namespace cuatlas {

class ManualPage;

/// The manual in docs, which is built into the program.
class ManualWindow : public QDialog {
    Q_OBJECT
public:
    /// Raises the one manual of `origin`'s window. `link` is a page of docs, such as "memory.md#stack". What follows
    /// the # is a heading, or else words to look for.
    static void openAt(QWidget* origin, const QString& link);

private:
    explicit ManualWindow(QWidget* parent);
    void go(const QString& link);
    void search(const QString& words);

    QListWidget* m_contents;
    ManualPage* m_page;
};

} // namespace cuatlas

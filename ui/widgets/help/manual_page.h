#pragma once

#include <QTextBrowser>

namespace cuatlas {

/// The Markdown of a file in docs; empty where there is none.
QString manualText(const QString& file);

/// What to look for in the manual: of a compiler's error, the words without the tool, the names and the figures.
QString searchWords(const QString& typed);

/// One page of the manual, in the window's theme.
class ManualPage : public QTextBrowser {
public:
    ManualPage();

    /// `target` is a heading as links spell it, or else words to look for. Empty is the top.
    void open(const QString& file, const QString& target);
    const QString& file() const { return m_file; }

protected:
    QVariant loadResource(int type, const QUrl& name) override;
    void changeEvent(QEvent* event) override;

private:
    void applyLook();
    void scrollTo(const QString& target);

    QString m_file;
};

} // namespace cuatlas

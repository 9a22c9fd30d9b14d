#include "ui/widgets/bottom/transcript.h"

#include "ui/widgets/common/look.h"

#include <QClipboard>
#include <QFontDatabase>
#include <QGuiApplication>
#include <QPushButton>

namespace cuatlas {

Transcript::Transcript(const QString& name, const QString& whenEmpty, std::function<QString()> source)
    : m_source(std::move(source))
{
    setAccessibleName(name);
    setPlaceholderText(whenEmpty);
    setReadOnly(true);
    setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    setTabChangesFocus(true);
    document()->setDocumentMargin(10);
    QFont fixed = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    fixed.setPointSizeF(font().pointSizeF());
    setFont(fixed);

    auto* copy = new QPushButton(tr("Copy All"));
    connect(copy, &QPushButton::clicked, this, [this] { QGuiApplication::clipboard()->setText(toPlainText()); });
    column(this, {0, 6, 16, 0})->addWidget(copy, 0, Qt::AlignTop | Qt::AlignRight);
    setViewportMargins(0, 0, copy->sizeHint().width() + 12, 0);
}

void Transcript::invalidate()
{
    if (!isVisible())
        return;
    if (const QString text = m_source(); text != toPlainText())
        setPlainText(text);
}

void Transcript::showEvent(QShowEvent* event)
{
    QPlainTextEdit::showEvent(event);
    invalidate();
}

} // namespace cuatlas

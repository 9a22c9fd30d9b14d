#include "ui/widgets/help/manual_page.h"

#include "ui/widgets/common/look.h"

#include <QAbstractTextDocumentLayout>
#include <QDir>
#include <QEvent>
#include <QRegularExpression>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextTable>

namespace cuatlas {
namespace {

constexpr int pageMargin = 24;

QString resourceOf(const QString& file)
{
    return QDir::cleanPath(":/manual/docs/" + file);
}

QString anchorOf(const QString& heading)
{
    static const QRegularExpression dropped("[^\\w -]");
    return heading.toLower().remove(dropped).replace(' ', '-');
}

bool isCode(const QTextBlock& block)
{
    return block.isValid() && block.blockFormat().hasProperty(QTextFormat::BlockCodeFence);
}

void styleTable(QTextTable& table, const Theme& theme)
{
    QTextTableFormat format = table.format();
    format.setBorderCollapse(true);
    format.setBorder(1);
    format.setBorderBrush(mixed(theme.surface, theme.muted, 0.3F));
    format.setCellSpacing(0);
    format.setCellPadding(6);
    format.setTopMargin(6);
    format.setBottomMargin(10);
    table.setFormat(format);
}

} // namespace

QString manualText(const QString& file)
{
    QFile page(resourceOf(file));
    return page.open(QIODevice::ReadOnly) ? QString::fromUtf8(page.readAll()) : QString();
}

QString searchWords(const QString& typed)
{
    static const QRegularExpression particulars(R"(^.*\b([Ee]rror|warning)\s*:|'[^']*'|\(.*|;.*)");
    return QString(typed).remove(particulars).simplified();
}

ManualPage::ManualPage()
{
    setAccessibleName(tr("Manual"));
    setOpenLinks(false);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
}

void ManualPage::open(const QString& file, const QString& target)
{
    const QString text = manualText(file);
    if (text.isEmpty())
        return;
    m_file = file;
    document()->setDefaultFont(scaledFont(font(), 1.1));
    document()->setMarkdown(text);
    document()->setDocumentMargin(pageMargin);
    applyLook();
    scrollTo(target);
}

void ManualPage::applyLook()
{
    const Theme& theme = Theme::current();
    QList<QTextCursor> links;
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
        QTextCursor cursor(block);
        QTextBlockFormat format = block.blockFormat();
        if (isCode(block)) {
            format.setBackground(theme.sunken);
            format.setNonBreakableLines(false);
            format.setTopMargin(isCode(block.previous()) ? 0 : 6);
            format.setBottomMargin(isCode(block.next()) ? 0 : 6);
        } else if (format.headingLevel() > 0) {
            format.setTopMargin(block.previous().isValid() ? 20 : 0);
            format.setBottomMargin(6);
        }
        cursor.setBlockFormat(format);
        for (const QTextLayout::FormatRange& range : block.textFormats()) {
            if (!range.format.isAnchor())
                continue;
            cursor.setPosition(block.position() + range.start);
            cursor.setPosition(block.position() + range.start + range.length, QTextCursor::KeepAnchor);
            links << cursor;
        }
    }
    QTextCharFormat link;
    link.setForeground(theme.accent);
    for (QTextCursor& cursor : links)
        cursor.mergeCharFormat(link);
    for (QTextFrame* frame : document()->rootFrame()->childFrames())
        if (auto* table = qobject_cast<QTextTable*>(frame))
            styleTable(*table, theme);
}

void ManualPage::scrollTo(const QString& target)
{
    const QTextCursor found = target.isEmpty() ? QTextCursor() : document()->find(target);
    QTextBlock section = document()->begin();
    for (QTextBlock block = document()->begin(); block.isValid() && !target.isEmpty(); block = block.next()) {
        if (block.blockFormat().headingLevel() == 0)
            continue;
        if (anchorOf(block.text()) == anchorOf(target)) {
            section = block;
            break;
        }
        if (!found.isNull() && block.position() <= found.position())
            section = block;
    }
    setTextCursor(QTextCursor(section));
    // Asking for the size finishes the layout, without which the scroll bar's range is too short.
    document()->documentLayout()->documentSize();
    verticalScrollBar()->setValue(int(document()->documentLayout()->blockBoundingRect(section).top()) - pageMargin);
}

QVariant ManualPage::loadResource(int type, const QUrl& name)
{
    if (type != QTextDocument::ImageResource)
        return {};
    const qreal ratio = devicePixelRatioF();
    QImage picture =
        QImage(resourceOf(name.path()))
            .scaledToWidth(int((viewport()->width() - 2 * pageMargin - 4) * ratio), Qt::SmoothTransformation);
    picture.setDevicePixelRatio(ratio);
    return picture;
}

void ManualPage::changeEvent(QEvent* event)
{
    QTextBrowser::changeEvent(event);
    if (event->type() == QEvent::StyleChange)
        applyLook();
}

} // namespace cuatlas

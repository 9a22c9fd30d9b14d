#include "ui/widgets/frame/progress_line.h"

#include "ui/widgets/common/look.h"

#include <QProgressBar>
#include <QPushButton>

namespace cuatlas {
namespace {

QString statusOf(const Document& document)
{
    if (document.isBusy())
        return qs(document.progress().step);
    if (document.isStale())
        return ProgressLine::tr("Out of date. Save a file, or press F5, to try again.");
    return document.latest()->dependencies.empty() ? QString() : ProgressLine::tr("Watching for changes");
}

} // namespace

ProgressLine::ProgressLine(Document& document)
{
    auto* step = new ElidedLabel(true);
    step->setAccessibleName(tr("Status"));
    step->setAlignment(Qt::AlignRight);
    auto* bar = new QProgressBar;
    bar->setAccessibleName(tr("Progress"));
    bar->setTextVisible(false);
    bar->setFixedWidth(140);
    auto* cancel = new QPushButton(tr("Cancel"));
    cancel->setFlat(true);
    QBoxLayout* layout = row(this, {0, 0, 12, 0}, 10);
    layout->addWidget(step, 1);
    layout->addWidget(bar);
    layout->addWidget(cancel);

    const auto refresh = [&document, step, bar, cancel] {
        step->setText(statusOf(document));
        bar->setRange(0, int(document.progress().total));
        bar->setValue(int(document.progress().done));
        bar->setVisible(document.isBusy());
        cancel->setVisible(document.isBusy());
    };
    connect(&document, &Document::statusChanged, this, refresh);
    connect(cancel, &QPushButton::clicked, &document, &Document::cancel);
    refresh();
}

} // namespace cuatlas

#include "ui/export/diff_export.h"

#include "core/base/stoppable.h"
#include "core/report/diff_report.h"
#include "ui/export/html_diff.h"
#include "ui/render/diff_tiles.h"

namespace cuatlas {
namespace {

void writeDiffFormat(std::ostream& out, const Diff& diff, const ExportOptions& options)
{
    const Painting painting = [&](QPainter& painter, const QRectF& page, const Theme& theme) {
        paintDiffPicture(painter, page, diff, firstDiffMap(diff), theme);
    };
    switch (options.format) {
    case Format::Html:
        return writeHtmlDiff(out, diff, options.all);
    case Format::Png:
        return writePng(out, painting, options.picture);
    case Format::Svg:
        return writeSvg(out, painting, options.picture, diff.beforeName + " → " + diff.afterName);
    case Format::Markdown:
        return writeDiffMarkdown(out, diff, options.all);
    case Format::Csv:
        return writeDiffCsv(out, diff);
    case Format::Json:
        return writeDiffJson(out, diff);
    case Format::Text:
        return writeDiffText(out, diff, options.all);
    }
}

} // namespace

void writeDiffExport(std::ostream& out, const Diff& diff, const ExportOptions& options)
{
    writeUntilStopped(out, options.stop, [&](std::ostream& stoppable) { writeDiffFormat(stoppable, diff, options); });
}

} // namespace cuatlas

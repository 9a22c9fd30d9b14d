#include "ui/export/diff_export.h"

#include "core/report/diff_report.h"
#include "ui/export/html_diff.h"
#include "ui/render/diff_tiles.h"

namespace cuatlas {

void writeDiffExport(std::ostream& out, const Diff& diff, const ExportOptions& options)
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

} // namespace cuatlas

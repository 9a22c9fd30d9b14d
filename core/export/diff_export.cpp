#include "core/export/diff_export.h"

#include "core/base/stoppable.h"
#include "core/html/html_diff.h"
#include "core/report/diff_report.h"

namespace cuatlas {
namespace {

void writeDiffFormat(std::ostream& out, const Diff& diff, const ExportOptions& options)
{
    switch (options.format) {
    case Format::Html:
        return writeHtmlDiff(out, diff, options.all);
    case Format::Png:

    case Format::Svg:
        return options.pictures->diff(out, diff, options);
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

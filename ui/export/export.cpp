#include "ui/export/export.h"

#include "core/analysis/caveats.h"
#include "core/base/stoppable.h"
#include "core/base/text.h"
#include "core/report/csv_report.h"
#include "core/report/markdown_report.h"
#include "core/report/text_report.h"
#include "core/saved/json_report.h"
#include "core/treemap/map_choice.h"
#include "ui/export/html_report.h"
#include "ui/render/summary.h"

#include <QDir>

#include <ostream>

namespace cuatlas {
namespace {

Painting paintingOf(const Snapshot& snapshot, const ExportOptions& options)
{
    return [&](QPainter& painter, const QRectF& page, const Theme& theme) {
        const Gauge concern = *firstConcern(snapshot);
        const MapSpec spec = options.map.value_or(mapOf(concern.place, concern.role));
        Headline headline = headlineOf(snapshot, options.summary ? concern : gaugeOfMap(snapshot, spec));
        if (headline.gauge.fit() != Fit::Over && concern.fit() == Fit::Over)
            headline.marks << "over a limit elsewhere";
        headline.marks << options.marks;
        if (options.summary)
            paintSummary(painter, page, snapshot, headline, theme);
        else
            paintPicture(painter, page, {snapshot, headline, spec, treeOf(snapshot, spec), options.zoom, options.title},
                         theme);
    };
}

void writeFormat(std::ostream& out, const SnapshotPtr& snapshot, const ExportOptions& options)
{
    switch (options.format) {
    case Format::Html:
        return writeHtmlReport(out, snapshot, options);
    case Format::Png:
        return writePng(out, paintingOf(*snapshot, options), options.picture);
    case Format::Svg:
        return writeSvg(out, paintingOf(*snapshot, options), options.picture, options.title);
    case Format::Markdown:
        return writeMarkdownReport(out, *snapshot, options.all);
    case Format::Csv:
        return writeCsvReport(out, *snapshot);
    case Format::Json:
        return writeJsonReport(out, *snapshot);
    case Format::Text:
        return writeTextReport(out, *snapshot, options.all);
    }
}

} // namespace

std::optional<Format> formatNamed(std::string_view name)
{
    for (const FormatNames& names : formats)
        if (name == names.name || name == names.extension)
            return names.format;
    if (name == "htm")
        return Format::Html;
    return name == "log" ? std::optional(Format::Text) : std::nullopt;
}

std::string exportTitle(const Request& request)
{
    const std::size_t count = request.paths.size() + request.texts.size();
    const std::string first =
        request.paths.empty()
            ? request.texts.front().name
            : QFileInfo(QDir::cleanPath(QDir().absoluteFilePath(qs(request.paths.front())))).fileName().toStdString();
    return count == 1 ? first : first + " and " + grouped(count - 1) + " more";
}

void writeExport(std::ostream& out, const SnapshotPtr& snapshot, const ExportOptions& options)
{
    writeUntilStopped(out, options.stop, [&](std::ostream& stoppable) { writeFormat(stoppable, snapshot, options); });
}

QImage exportImage(const Snapshot& snapshot, const ExportOptions& options)
{
    return imageOf(paintingOf(snapshot, options), options.picture);
}

} // namespace cuatlas

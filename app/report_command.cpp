#include "report_command.h"

#include "command_line.h"
#include "core/analysis/probe_effects.h"
#include "core/report/json_report.h"
#include "core/report/text_report.h"
#include "interrupt.h"
#include "output.h"
#include "probe_command.h"
#include "ui/render/picture.h"
#include "ui/state/example.h"
#include "watch.h"

#include <QFileInfo>
#include <QGuiApplication>

#include <unistd.h>

#include <iostream>

namespace cuatlas {
namespace {

constexpr std::string_view usage = R"(Usage: cuatlas report [OPTION...] PATH... [-- FLAG...]

Writes the memory map, also of a build that fails. Needs no display.
A PATH is a project folder, a compile_commands.json, a .cu, .ptx, .cubin or .fatbin file,
an object, archive, shared library or executable, a Python wheel, or a build log (- is standard input).
A project's build scripts are run, in a copy of the project.
)";

enum class Format : std::uint8_t { Text, Json, Png };

Format formatOf(const CommandLine& line)
{
    static const std::map<std::string, Format> formats{
        {"text", Format::Text}, {"json", Format::Json}, {"png", Format::Png}};
    const std::string extension =
        QFileInfo(QString::fromStdString(line.value("output"))).suffix().toLower().toStdString();
    const std::string name = line.has("format") ? line.value("format") : extension;
    if (const auto format = formats.find(name); format != formats.end())
        return format->second;
    if (!line.has("format") && (name.empty() || name == "txt" || name == "log"))
        return Format::Text;
    throw CommandError("there is no format \"" + name + "\"; choose text, json or png with --format");
}

void writeReport(const Snapshot& snapshot, Format format, const CommandLine& line)
{
    writeOutput(line.value("output"), [&](std::ostream& out) {
        if (format == Format::Text)
            writeTextReport(out, snapshot, line.has("all"));
        else if (format == Format::Json)
            writeJsonReport(out, snapshot);
        else
            out << pngOf(imageOf(snapshot));
    });
}

std::unique_ptr<QCoreApplication> makeApplication(int& argc, char** argv, Format format)
{
    argc = 1;
    if (format != Format::Png)
        return std::make_unique<QCoreApplication>(argc, argv);
    // Painting needs fonts, and no display.
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("QT_LOGGING_RULES", "default.warning=false");
    return std::make_unique<QGuiApplication>(argc, argv);
}

} // namespace

int runReport(int& argc, char** argv, const QStringList& words)
{
    const CommandLine line(words, {{"format", "text, json or png; by default, what FILE's extension says", "FORMAT"},
                                   {{"o", "output"}, "Write to FILE instead of standard output", "FILE"},
                                   {"all", "List every module, kernel and variable, not just the top ones"},
                                   {"watch", "Report again whenever an input changes"}});
    if (line.has("help")) {
        line.printHelp(usage);
        return Succeeded;
    }
    const Format format = formatOf(line);
    if (format == Format::Png && !line.has("output") && isatty(STDOUT_FILENO) != 0)
        throw CommandError("a PNG is not for the terminal; name a file with -o");
    const auto application = makeApplication(argc, argv, format);

    Request request = line.request();
    const ProbePtr probe = takeStoredProbe(line, request);
    request.figuresOnly = format == Format::Text && !probe;
    if (line.has("example")) {
        const Example example = unpackExample(!request.settings.toolkit.empty() || !installedToolkits().empty());
        request.paths.push_back(example.path);
        if (!example.note.empty())
            std::cerr << "cuatlas: " << example.note << '\n';
    }
    if (request.paths.empty() && request.texts.empty())
        throw CommandError(std::string("report needs a project folder or a file to map. ") +
                           (probe ? "To print a probe file alone, use cuatlas probe." : "See --help."));
    if (line.has("watch"))
        return watch(request, [&](const Snapshot& snapshot) {
            writeReport(*withProbe(std::make_shared<Snapshot>(snapshot), probe), format, line);
        });

    // Never freed: for a large library that takes longer than writing the report, and the process ends here.
    static const SnapshotPtr& snapshot = *new SnapshotPtr(withProbe(analyze(request, {}, interruptToken()), probe));
    if (!snapshot)
        return Interrupted;
    if (!snapshot->modules.empty())
        writeReport(*snapshot, format, line);
    writeUnread(std::cerr, *snapshot);
    return snapshot->modules.empty() ? CouldNotRun : Succeeded;
}

} // namespace cuatlas

#include "app/cli/command_line.h"

#include "app/cli/output.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/reopen/json_reader.h"

#include <QFileInfo>

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <iostream>

namespace cuatlas {
namespace {

std::string readStandardInput()
{
    std::string text;
    for (std::string block(1 << 16, '\0'); std::cin.read(block.data(), std::ssize(block)).gcount() > 0;) {
        const auto count = std::size_t(std::cin.gcount());
        if (text.size() + count > largestText && !looksLikeJsonReport(text))
            throw CommandError(std::string("standard input: ") + textTooLarge);
        requireReportSize(text.size() + count);
        text.append(block, 0, count);
    }
    return text;
}

/// "--" starts nvcc's flags, so it cannot set off a path such as "-old.o". A file of that name does, unless it is an
/// option's.
void markDashedPaths(QStringList& words, const QList<QCommandLineOption>& options)
{
    for (qsizetype index = 0; index < words.size(); ++index) {
        QString& word = words[index];
        if (!word.startsWith('-') || word == "-")
            continue;
        const QString name = word.section('=', 0, 0).mid(word.startsWith("--") ? 2 : 1);
        const auto option = std::ranges::find_if(options, [&](const auto& it) { return it.names().contains(name); });
        if (option == options.end() && QFileInfo::exists(word))
            word.prepend("./");
        else if (option != options.end() && !option->valueName().isEmpty() && !word.contains('='))
            ++index;
    }
}

} // namespace

CommandLine::CommandLine(QStringList words, QList<QCommandLineOption> options, Subject subject)
    : m_options(std::move(options)), m_subject(subject)
{
    m_options.append({"arch", "Only these architectures; sources are compiled for them", "sm_80[,...]"});
    if (subject == Subject::Paths)
        m_options.append({
            {"gpu", "The GPUs that the code must run on", "sm_86[,...]"},
            {"toolkit", "The folder that holds bin/nvcc", "DIR"},
            {"link", "Treat the sources and relocatable objects as one device link"},
            {"no-scan", "Read only a binary's fatbin sections, as cuobjdump does"},
            {"preset", "The CMake configure preset", "NAME"},
            {"config", "The CMake build type", "NAME"},
            {"target", "Only these CMake targets or make goals; or another build, such as setup.py", "NAME[,...]"},
            {"set", "A variable of CMake, make or Meson; may be repeated", "NAME=VALUE"},
            {"build", "Let the project's build run in a copy, even where its writes cannot be fenced in"},
            {"no-build", "Never run the project's build"},
            {"no-recording", "Ignore the commands that cuatlas build has recorded"},
            {"no-project", "Compile sources without their project's flags"},
            {"details", "Where to compile again for fields and lines: none, overflows, findings or all", "WHERE"},
            {"probe", "Use the limits and measurements in a probe file", "FILE"},
            {"example", "Map the example project"},
        });
    m_options.append({{"h", "help"}, "Print this help"});
    if (const qsizetype end = words.indexOf("--"); end >= 0) {
        m_nvccFlags = words.mid(end + 1);
        words.resize(end);
    }
    markDashedPaths(words, m_options);
    m_parser.addOptions(m_options);
    if (!m_parser.parse(QStringList{"cuatlas"} + words))
        throw CommandError(m_parser.errorText().toStdString() + " See --help.");
    std::vector<std::string> inputs{value("budget"), value("baseline"), value("probe")};
    for (const QString& path : paths())
        inputs.push_back(path.toStdString());
    refuseToOverwrite(value("output"), inputs);
}

bool CommandLine::knows(const QString& option) const
{
    return std::ranges::any_of(m_options, [&](const QCommandLineOption& it) { return it.names().contains(option); });
}

std::vector<std::string> CommandLine::commaSeparated(const QString& option) const
{
    std::vector<std::string> items;
    for (const QString& item : values(option).join(',').split(',', Qt::SkipEmptyParts))
        items.push_back(item.trimmed().toStdString());
    return items;
}

std::vector<Arch> CommandLine::architectures(const QString& option) const
{
    std::vector<Arch> archs;
    for (const std::string& name : commaSeparated(option)) {
        const auto arch = Arch::parse(replaced(name, ".", ""));
        if (!arch)
            throw CommandError(fmt::format("--{}: {} is not an architecture; write it like sm_80 or sm_90a",
                                           option.toStdString(), name));
        if (std::ranges::count(archs, *arch) == 0)
            archs.push_back(*arch);
    }
    return archs;
}

Request CommandLine::request(Details usual) const
{
    Request request{.settings = {.toolkit = value("toolkit"),
                                 .configuration = value("config"),
                                 .preset = value("preset"),
                                 .targets = commaSeparated("target"),
                                 .consent = has("no-build") ? BuildConsent::Refused
                                            : has("build")  ? BuildConsent::Given
                                                            : BuildConsent::IfFenced,
                                 .ignoreRecording = has("no-recording"),
                                 .ignoreProject = has("no-project")},
                    .link = has("link"),
                    .scan = !has("no-scan")};
    const std::map<std::string, Details> levels{{"", usual},
                                                {"none", Details::None},
                                                {"overflows", Details::OfOverflows},
                                                {"findings", Details::OfFindings},
                                                {"all", Details::All}};
    if (!levels.contains(value("details")))
        throw CommandError("--details: choose none, overflows, findings or all");
    request.details = levels.at(value("details"));
    if (has("toolkit") && !std::filesystem::exists(request.settings.toolkit + "/bin/nvcc"))
        throw CommandError(fmt::format("--toolkit: {} has no bin/nvcc", request.settings.toolkit));
    request.settings.architectures = architectures("arch");
    request.gpus = architectures("gpu");
    for (const QString& variable : values("set")) {
        if (variable.indexOf('=') < 1)
            throw CommandError("--set: " + variable.toStdString() + " is not NAME=VALUE");
        request.settings.variables.push_back(variable.toStdString());
    }
    for (const QString& flag : m_nvccFlags)
        request.settings.extraFlags.push_back(flag.toStdString());
    for (const QString& path : m_parser.positionalArguments()) {
        if (path != "-")
            request.paths.push_back(path.toStdString());
        else if (request.texts.empty())
            request.texts.push_back({"standard input", readStandardInput()});
    }
    return request;
}

void CommandLine::printHelp(std::string_view usage) const
{
    std::cout << usage << "\nOptions:\n";
    for (const QCommandLineOption& option : m_options) {
        QStringList spellings;
        for (const QString& name : option.names())
            spellings << (name.size() == 1 ? "-" : "--") + name;
        std::cout << fmt::format("  {:<24}{}\n", (spellings.join(", ") + " " + option.valueName()).toStdString(),
                                 option.description().toStdString());
    }
    if (m_subject == Subject::Paths)
        std::cout << fmt::format("  {:<24}{}\n", "-- FLAG...", "Passed to nvcc");
}

} // namespace cuatlas

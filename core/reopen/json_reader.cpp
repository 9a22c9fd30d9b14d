#include "core/reopen/json_reader.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/reopen/json_migration.h"
#include "core/reopen/read_parts.h"
#include "core/reopen/report_parts.h"
#include "core/saved/json_names.h"
#include "core/saved/json_report.h"

#include <algorithm>
#include <array>
#include <istream>

namespace cuatlas {
namespace {

constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
/// How much text is read before its modules are parsed.
constexpr std::size_t batchSize = 8 << 20;

[[noreturn]] void damaged(std::string_view detail)
{
    throw InputError(fmt::format("the saved report is damaged: {}", detail));
}

auto orDamaged(auto read)
try {
    return read();
} catch (const InputError& error) {
    damaged(error.what());
}

/// Takes each module into the model soon after its text is whole.
class ReportParser {
public:
    explicit ReportParser(const ReportSource& source) : m_source(source) {}

    void add(std::string_view text)
    {
        parts.add(text.substr(parts.rest().empty() && text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0));
        const std::vector<std::string> texts = parts.takeModules();
        std::vector<Module> read(firstFault.empty() ? texts.size() : 0);
        std::vector<std::string> faults(read.size());
        forEachInParallel(read.size(), [&](std::size_t index) {
            simdjson::dom::parser parser;
            try {
                read[index] = moduleFrom(Fields(parseJson(parser, texts[index])));
            } catch (const InputError& error) {
                faults[index] = error.what();
            }
        });
        for (std::size_t index = 0; index < read.size() && firstFault.empty(); ++index) {
            firstFault = faults[index];
            Module& module = read[index];
            module.input = m_source.name;
            if (!m_source.wants || m_source.wants(module.arch))
                modules.push_back(std::move(module));
            else if (module.arch)
                unwanted.insert(*module.arch);
        }
    }

    ReportParts parts;
    std::vector<Module> modules;
    std::set<Arch> unwanted;
    /// It waits until the format is known, since a newer one may have modules of any shape.
    std::string firstFault;

private:
    const ReportSource& m_source;
};

std::optional<UsedToolkit> toolkitFrom(const Fields& report)
{
    const std::optional<JsonValue> json = report.find("compiled_with");
    if (!json)
        return recoverToolkit(report.get<std::string>("toolkit"));
    const Fields fields(*json);
    return UsedToolkit{parseRelease(fields.need<std::string>("release")), fields.need<std::string>("folder")};
}

Snapshot snapshotFrom(const Fields& fields, ReportParser& parser, const ReportSource& source)
{
    if (fields.need<int>("format") < 1)
        throw InputError("there is no format 0");
    if (!parser.firstFault.empty())
        throw InputError(parser.firstFault);
    if (!std::ranges::all_of(fields.items("modules"), &JsonValue::is_object))
        throw InputError("a module is not an object");

    Snapshot snapshot{.modules = std::move(parser.modules),
                      .notes = fields.list<std::string>("notes"),
                      .toolkit = toolkitFrom(fields)};
    for (const JsonValue json : fields.items("unread")) {
        const Fields unread(json);
        snapshot.unread.push_back({unread.need<std::string>("input"), unread.need<std::string>("reason"),
                                   unread.get<Unread::Cause>("cause"), unread.get<std::string>("output")});
    }
    if (const std::optional<JsonValue> json = fields.find("sources")) {
        const Fields sources(*json);
        snapshot.coverage = {sources.need<std::size_t>("total"), sources.need<std::size_t>("mapped"),
                             sources.list<std::string>("not_built")};
    }
    for (const JsonValue json : fields.items("failures"))
        snapshot.failures.push_back(failureFrom(Fields(json)));
    for (const JsonValue json : fields.items("fatbins"))
        snapshot.fatbins.push_back(fatbinsFrom(Fields(json)));
    if (const std::optional<JsonValue> run = fields.find("run"))
        snapshot.run = std::make_shared<const Run>(runFrom(Fields(*run)));
    recoverEqualTables(snapshot.modules, fields.items("findings"));
    if (const std::optional<JsonValue> probe = fields.find("probe"))
        snapshot.probe = probeFrom(Fields(*probe), snapshot.modules, fields.items("findings"), source.name);
    return snapshot;
}

Snapshot finish(ReportParser& parser, const ReportSource& source)
{
    if (parser.parts.isCutShort())
        damaged("it is cut short");
    simdjson::dom::parser rest;
    const Fields fields = orDamaged([&] { return Fields(parseJson(rest, parser.parts.rest())); });
    const std::optional<JsonValue> format = fields.find("format");
    if (format && format->is_uint64() && std::uint64_t(*format) > reportFormat)
        throw InputError(
            fmt::format("the saved report has format {}, and this cuatlas reads up to format {}. Update cuatlas",
                        std::uint64_t(*format), reportFormat));
    if (!format || !fields.has("modules"))
        throw InputError("a JSON file that is not a cuatlas report, which has \"format\" and \"modules\"");
    Snapshot snapshot = orDamaged([&] { return snapshotFrom(fields, parser, source); });
    if (!snapshot.modules.empty())
        return snapshot;
    const std::vector<std::string> names = namesOf({parser.unwanted.begin(), parser.unwanted.end()});
    throw InputError(names.empty() ? "the saved report has no modules"
                                   : "nothing for the architectures asked for; it has " + listed(names));
}

} // namespace

bool looksLikeJsonReport(std::string_view start)
{
    if (start.starts_with(byteOrderMark))
        start.remove_prefix(byteOrderMark.size());
    start = trimmed(start);
    if (!start.starts_with('{'))
        return false;
    // A tool such as jq may have put the members into another order.
    const std::string_view first = trimmed(start.substr(1));
    return std::ranges::any_of(std::array{"format", "toolkit", "compiled_with", "complete", "sources", "modules",
                                          "findings", "failures", "fatbins", "device_code", "run", "probe", "unread",
                                          "notes", "$schema"},
                               [&](const char* key) { return first.starts_with(fmt::format("\"{}\"", key)); });
}

void requireReportSize(Bytes size)
{
    if (size > largestReport)
        throw InputError(fmt::format("a saved report of more than {} GiB is not read", largestReport >> 30));
}

Snapshot parseJsonReport(std::string_view bytes, const ReportSource& source)
{
    requireReportSize(bytes.size());
    ReportParser parser(source);
    for (std::size_t at = 0; at < bytes.size(); at += batchSize)
        parser.add(bytes.substr(at, batchSize));
    return finish(parser, source);
}

Snapshot readJsonReport(std::istream& in, const ReportSource& source)
{
    ReportParser parser(source);
    std::string batch(batchSize, '\0');
    // The stream itself would swallow what its buffer throws.
    while (const std::streamsize size = in.rdbuf()->sgetn(batch.data(), std::ssize(batch)))
        parser.add(std::string_view(batch).substr(0, std::size_t(size)));
    return finish(parser, source);
}

} // namespace cuatlas

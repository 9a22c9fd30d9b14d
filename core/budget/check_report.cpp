#include "core/budget/check_report.h"

#include "core/analysis/verdict.h"
#include "core/base/text.h"
#include "core/diff/matching.h"
#include "core/model/labels.h"

#include <QByteArray>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <array>
#include <filesystem>
#include <ostream>

namespace cuatlas {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;
using Kind = Diagnostic::Kind;

std::string compilerLine(const std::string& file, int line, std::string_view level, const std::string& message)
{
    const std::string where = line > 0 ? fmt::format("{}:{}", file, line) : file;
    // A name with a line end in it must not pass for a diagnostic of its own.
    return printable(replaced(fmt::format("{}: {}: {}", where, level, message), "\n", " ")) + '\n';
}

bool pointsAtBudget(const Diagnostic& diagnostic, const CheckResult& result)
{
    return diagnostic.file == result.budgetFile && diagnostic.line == diagnostic.budgetLine;
}

void dump(std::ostream& out, const Json& json)
{
    out << json.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
}

std::string uriOf(const fs::path& path)
{
    return (path.is_absolute() ? "file://" : "") +
           QByteArray::fromStdString(path.string()).toPercentEncoding("/").toStdString();
}

Json sarifLocation(const std::string& file, int line)
{
    const fs::path path = fs::absolute(file).lexically_normal();
    const fs::path relative = path.lexically_relative(fs::current_path());
    Json place;
    if (relative.empty() || *relative.begin() == "..")
        place["artifactLocation"] = {{"uri", uriOf(path)}};
    else
        place["artifactLocation"] = {{"uri", uriOf(relative)}, {"uriBaseId", "SRCROOT"}};
    if (line > 0)
        place["region"] = {{"startLine", line}};
    return {{"physicalLocation", place}};
}

/// In a message, square brackets make a link and braces a placeholder.
Json sarifMessage(std::string text)
{
    for (const auto& [from, to] : {std::pair("\\", "\\\\"), {"[", "\\["}, {"]", "\\]"}, {"{", "{{"}, {"}", "}}"}})
        text = replaced(std::move(text), from, to);
    return {{"text", text}};
}

Json sarifResult(const Snapshot& snapshot, const Diagnostic& diagnostic, const CheckResult& result)
{
    Json json{{"ruleId", diagnostic.id},
              {"level", levelOf(diagnostic, result)},
              {"message", sarifMessage(diagnostic.hint.empty() ? diagnostic.message
                                                               : diagnostic.message + "\n" + diagnostic.hint)},
              {"locations", Json::array({sarifLocation(diagnostic.file, diagnostic.line)})}};
    if (diagnostic.budgetLine > 0 && !pointsAtBudget(diagnostic, result)) {
        Json budget = sarifLocation(result.budgetFile, diagnostic.budgetLine);
        budget["message"] = sarifMessage("The budget is set here");
        json["relatedLocations"] = Json::array({budget});
    }
    if (diagnostic.place) {
        const Module& module = snapshot.modules[diagnostic.place->module];
        const std::string kernel =
            diagnostic.place->kernel ? stableName(module.kernels[*diagnostic.place->kernel].symbol) : "";
        json["partialFingerprints"] = {
            {"place/v1", fmt::format("{} {} {}", diagnostic.id, moduleLabel(module), kernel)}};
    }
    return json;
}

std::string_view ruleDescription(Kind kind)
{
    if (kind == Kind::Limit)
        return "The code is past a limit, so it fails to build or to launch";
    return "The code must keep to the budgets in cuatlas.toml";
}

} // namespace

std::string_view levelOf(const Diagnostic& diagnostic, const CheckResult& result)
{
    if (diagnostic.kind == Kind::Remark)
        return "note";
    return diagnostic.kind == Kind::Unchecked && result.outcome == Outcome::Past ? "warning" : "error";
}

void writeCheckText(std::ostream& out, const Snapshot& snapshot, const CheckResult& result)
{
    out << result.headline << '\n';
    for (const Diagnostic& diagnostic : result.diagnostics) {
        out << compilerLine(diagnostic.file, diagnostic.line, levelOf(diagnostic, result),
                            fmt::format("{} [{}]", diagnostic.message, diagnostic.id));
        if (!diagnostic.hint.empty())
            out << compilerLine(diagnostic.file, diagnostic.line, "note", diagnostic.hint);
        if (diagnostic.budgetLine > 0 && !pointsAtBudget(diagnostic, result))
            out << compilerLine(result.budgetFile, diagnostic.budgetLine, "note", "the budget is set here");
    }
    const std::optional<Gauge> gauge = firstConcern(snapshot);
    if (result.outcome != Outcome::Within || !gauge)
        return;
    const std::optional<BudgetMark> mark = result.markOf(*gauge);
    const Verdict verdict = verdictOf(snapshot, *gauge);
    if (!verdict.coverage.empty())
        out << verdict.coverage << '\n';
    out << printable(
               fmt::format("{}: {}{}\n", verdict.scope, gauge->text(), mark ? ", " + budgetText(*gauge, *mark) : ""))
        << printable(result.budgetFile.empty() ? "No budgets were applied.\n" : "Budgets: " + result.budgetFile + '\n');
}

void writeCheckJson(std::ostream& out, const Snapshot& snapshot, const CheckResult& result)
{
    static constexpr std::array kinds{"limit", "budget", "mistake", "unchecked", "remark"};
    static constexpr std::array outcomes{"within", "past", "undecided"};
    const auto orNull = [](const auto& value) {
        return value == std::decay_t<decltype(value)>() ? Json() : Json(value);
    };
    Json diagnostics = Json::array();
    for (const Diagnostic& it : result.diagnostics) {
        const Module* module = it.place ? &snapshot.modules[it.place->module] : nullptr;
        diagnostics.push_back(
            {{"kind", kinds.at(std::size_t(it.kind))},
             {"id", it.id},
             {"severity", levelOf(it, result)},
             {"message", it.message},
             {"hint", orNull(it.hint)},
             {"file", it.file},
             {"line", orNull(it.line)},
             {"budget_line", orNull(it.budgetLine)},
             {"module", module ? Json(module->name) : Json()},
             {"arch", module && module->arch ? Json(module->arch->name()) : Json()},
             {"kernel", module && it.place->kernel ? Json(module->kernels[*it.place->kernel].symbol) : Json()}});
    }
    Json unread = Json::array();
    for (const Unread& it : snapshot.unread)
        unread.push_back({{"input", it.input}, {"reason", it.reason}});
    dump(out, {{"check_format", 1},
               {"outcome", outcomes.at(std::size_t(result.outcome))},
               {"headline", result.headline},
               {"complete", snapshot.isComplete()},
               {"budget_file", orNull(result.budgetFile)},
               {"diagnostics", diagnostics},
               {"unread", unread}});
}

void writeCheckSarif(std::ostream& out, const Snapshot& snapshot, const CheckResult& result)
{
    Json results = Json::array();
    std::map<std::string, Kind> kindOfRule;
    for (const Diagnostic& diagnostic : result.diagnostics) {
        results.push_back(sarifResult(snapshot, diagnostic, result));
        kindOfRule.emplace(diagnostic.id, diagnostic.kind);
    }
    Json rules = Json::array();
    for (const auto& [id, kind] : kindOfRule)
        rules.push_back(
            {{"id", id}, {"shortDescription", {{"text", fmt::format("{} ({})", ruleDescription(kind), id)}}}});
    Json notifications = Json::array();
    for (const Unread& unread : snapshot.unread)
        notifications.push_back({{"level", unread.cause == Unread::Cause::Skipped ? "warning" : "error"},
                                 {"message", sarifMessage(unread.input + ": " + unread.reason)}});
    const Json invocation{{"executionSuccessful", result.outcome != Outcome::Undecided},
                          {"toolExecutionNotifications", notifications}};
    const Json run{{"tool", {{"driver", {{"name", "cuatlas"}, {"version", CUATLAS_VERSION}, {"rules", rules}}}}},
                   {"invocations", Json::array({invocation})},
                   {"originalUriBaseIds", {{"SRCROOT", {{"uri", uriOf(fs::current_path() / "")}}}}},
                   {"results", results}};
    dump(out, {{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
               {"version", "2.1.0"},
               {"runs", Json::array({run})}});
}

} // namespace cuatlas

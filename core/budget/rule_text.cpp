#include "core/budget/rule_text.h"

#include "core/system/text_file.h"

#include <QDir>
#include <QRegularExpression>

#include <optional>

namespace cuatlas {
namespace {

QString withoutLinks(QString markdown)
{
    static const QRegularExpression link(R"(\[([^\]]+)\]\([^)\s]+\))");
    return markdown.replace(link, "\\1");
}

std::string plainWords(QString markdown)
{
    constexpr qsizetype longest = 1000;
    const QString text = markdown.remove('`').remove("**").simplified();
    return (text.size() <= longest ? text : text.left(text.lastIndexOf(' ', longest)) + " ...").toStdString();
}

/// The table's row that starts with `mark`; the section's prose where that is its first id; or else the paragraph that
/// has it, from that sentence on.
QString passageOf(const QString& section, const QString& mark)
{
    static const QRegularExpression sentenceStart(R"(\n\n|\n\| |(?<=[a-z0-9%)]\.)\s)");
    static const QRegularExpression anyId("`[a-z]+(-[a-z]+)+`");
    static const QRegularExpression codeBlock("```.*?```", QRegularExpression::DotMatchesEverythingOption);
    if (const qsizetype row = section.indexOf("\n| " + mark); row >= 0)
        return "What " + mark + " bounds: " + section.mid(row).section('|', 2, 2).trimmed() + ".";
    const qsizetype at = section.indexOf(mark);
    if (at == section.indexOf(anyId) && !section.contains("\n|"))
        return section.section('\n', 1).remove(codeBlock);
    const qsizetype start = std::max<qsizetype>(section.left(at).lastIndexOf(sentenceStart), 0);
    return section.mid(start).trimmed().section("\n\n", 0, 0).section("\n|", 0, 0).remove('|');
}

std::optional<RuleText> findInManual(const QString& id, const QString& mark)
{
    static const QRegularExpression heading(R"(\n(?=#{2,} ))");
    std::optional<RuleText> mentioned;
    for (const QFileInfo& page : QDir(":/rules").entryInfoList(QDir::Files, QDir::Name)) {
        const QString text = withoutLinks(QString::fromStdString(readTextFile(page.filePath().toStdString())));
        for (const QString& section : text.split(heading)) {
            if (!section.contains(mark))
                continue;
            const bool isBudget = section.contains("\n| " + mark);
            const QString title = isBudget ? "A budget in cuatlas.toml" : section.section('\n', 0, 0).section(' ', 1);
            RuleText rule{plainWords(title + " (" + id + ")"), plainWords(passageOf(section, mark)),
                          section.section('\n', 1).trimmed().toStdString()};
            // A row or a paragraph of its own goes before a passing mention.
            if (isBudget || section.contains("\n\n" + mark))
                return rule;
            mentioned = mentioned ? mentioned : rule;
        }
    }
    return mentioned;
}

} // namespace

RuleText ruleTextOf(const std::string& id)
{
    const QString name = QString::fromStdString(id);
    if (const auto rule = findInManual(name, "`" + name + "`"))
        return *rule;
    const QString growth = "_growth";
    if (auto rule =
            name.endsWith(growth) ? findInManual(name, "`" + name.chopped(growth.size()) + "`") : std::nullopt) {
        rule->description = id + " is for the growth since the baseline. " + rule->description;
        return *rule;
    }
    return {"A check of cuatlas (" + id + ")", "cuatlas check reports " + id + ". Each result gives the cause.",
            "Run `cuatlas check` in the project for the same result, or `cuatlas report` for the whole map."};
}

} // namespace cuatlas

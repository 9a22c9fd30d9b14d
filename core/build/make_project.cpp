#include "core/build/make_project.h"

#include "core/base/text.h"
#include "core/build/build_files.h"
#include "core/build/cached_scripts.h"
#include "core/build/command_reader.h"
#include "core/build/goals.h"
#include "core/build/plain_commands.h"
#include "core/system/text_file.h"

#include <QRegularExpression>

#include <algorithm>
#include <filesystem>
#include <set>

namespace cuatlas {
namespace {

/// What `make --dry-run --debug=v` prints.
class DryRun {
public:
    DryRun(std::string_view output, const std::string& top) : m_directories{top}
    {
        static const QRegularExpression reasoning(
            R"(^\s*(GNU Make \d|Built for |Copyright |License |This is free |There is NO |Reading makefile|Updating |)"
            R"(Considering |File '|Finished |Must remake |Successfully |Prerequisite |Making '|Pruning |No need |)"
            R"(Re-executing))");
        // A recipe goes on after the make that it starts has finished its own.
        Words targets;
        for (const std::string_view line : linesOf(output)) {
            if (const std::string_view entered = after(line, "Entering directory '"); !entered.empty())
                m_directories.emplace(entered.substr(0, entered.size() - 1));
            else if (const std::string_view name = after(line, "Reading makefile '", "'"); !name.empty())
                m_makefiles.emplace(name);
            else if (contains(line, "Must remake target '"))
                targets.emplace_back(after(line, "'", "'"));
            else if (contains(line, "Successfully remade target ") && !targets.empty() &&
                     targets.back() == after(line, "'", "'"))
                targets.pop_back();
            if (QString::fromUtf8(line.data(), std::ssize(line)).contains(reasoning))
                continue;
            const std::string target = targets.empty() ? "" : targets.back();
            // Outside a recipe it is make's own word, or what $(info) says.
            if (!target.empty() || line.starts_with("make") || line.starts_with("gmake"))
                listing.append(line).push_back('\n');
            printed.append(line).push_back('\n');
            if (isBeyondBuilding(target))
                m_recipes[target].append(line).push_back('\n');
        }
    }

    /// A dry run does not show what make exports.
    bool setsCompilerVariables() const
    {
        QString names;
        for (const char* name : preload::compilerVariables)
            names += (names.isEmpty() ? "" : "|") + QString(name);
        // Most of these are set only where make took them from its environment, or is told to pass them on.
        const QRegularExpression exported("^\\s*(override\\s+)?export\\s*$|\\.EXPORT_ALL_VARIABLES|\\bexport\\b.*\\b(" +
                                              names +
                                              ")\\b|^(?!\\t).*\\b(PATH|CPATH|LIBRARY_PATH|CPLUS_INCLUDE_PATH|NVCC_("
                                              "APPEND_FLAGS|PREPEND_FLAGS|CCBIN))\\s*[:+?]?=",
                                          QRegularExpression::MultilineOption);
        return anyMakefileHas(exported);
    }

    bool anyMakefileHas(const QRegularExpression& pattern) const
    {
        // make may name a makefile's directory only later, so each is tried.
        for (const std::string& directory : m_directories)
            for (const std::string& name : m_makefiles)
                if (QString::fromStdString(contentsIfAny(resolvedPath(directory, name))).contains(pattern))
                    return true;
        return false;
    }

    /// Rules that take the place of those that the goal leads to and that install, test or run. One that compiles is
    /// a program of that name.
    std::string withoutStepsBeyondBuilding() const
    {
        std::string rules;
        for (const auto& [target, recipe] : m_recipes)
            if (!contains(recipe, "-o " + target))
                rules += target + ": ; @:\n";
        return rules;
    }

    std::string listing;
    std::string printed;

private:
    std::set<std::string> m_directories;
    std::set<std::string> m_makefiles;
    std::map<std::string, std::string> m_recipes;
};

bool namesCompilerVariable(const std::string& assignment)
{
    return std::ranges::count(preload::compilerVariables, assignment.substr(0, assignment.find('='))) > 0;
}

void askMake(ScriptRun& run, const BuildSettings& settings, const BuildFile& makefile)
{
    const Words common{"make", "--always-make", "--keep-going"};
    const Words goals = Words{"--"} + settings.variables + settings.targets;
    const ProcessResult ran = run.ask(common + Words{"--dry-run", "--print-directory", "--debug=v"} + goals);
    if (run.lacks(ran, "make"))
        return;
    const DryRun dryRun(ran.output, run.mirroredTop());
    run.keepOfLastOutput(dryRun.printed);
    run.answer.options = parseMakeOptions(contentsIfAny(makefile.path));
    for (const std::string& variable : settings.variables)
        if (const std::string name = variable.substr(0, variable.find_first_of(":+?="));
            !namesCompilerVariable(variable) &&
            !dryRun.anyMakefileHas(
                QRegularExpression("\\b" + QRegularExpression::escape(QString::fromStdString(name)) + "\\b")))
            run.answer.notes.push_back("No makefile names the variable " + name + ".");
    run.answer.commands = parseCommandListing(dryRun.listing, run.mirroredTop());
    const bool isPlain = isPlainListing(dryRun.listing, run.mirroredTop(), run.mirroredTop());
    if (!ran.succeeded() && (isPlain || ran.end != ProcessResult::End::Exited))
        return run.fail("a dry run of make " + ran.failure() +
                            ". Fix the error that make gives; --target names a goal and --set a variable, as does "
                            "the window's Settings",
                        dryRun.printed);
    if (isPlain && !dryRun.setsCompilerVariables() && std::ranges::none_of(settings.variables, namesCompilerVariable))
        return;
    if (refusesGoals(run, settings.targets) || !run.mayRunRecipes()) {
        // Only the shell knows what these stand for.
        std::erase_if(run.answer.commands, [](const ShellCommand& command) {
            return CommandRecord{command.words}.commandLine().find_first_of("$`") != std::string::npos;
        });
        return;
    }
    Words files;
    if (const std::string rules = dryRun.withoutStepsBeyondBuilding(); !rules.empty()) {
        files = {"-f", makefile.name(), "-f", run.buildFolder() + ".mk"};
        writeFile(files.back(), rules);
    }
    const auto listed = std::ranges::count_if(run.answer.commands, isCudaCommand);
    if (!run.watch(common + files + goals).succeeded() &&
        std::ranges::count_if(run.answer.commands, isCudaCommand) < listed)
        run.answer.extent = BuildAnswer::Extent::Lacking;
}

/// "with-cuda=/opt/cuda" is an option of configure, and "CXX=g++" a variable.
Words configureArguments(const BuildSettings& settings)
{
    Words arguments;
    for (const std::string& variable : settings.variables) {
        const bool isOption = contains(variable.substr(0, variable.find('=')), "-");
        arguments.push_back((isOption && !variable.starts_with("--") ? "--" : "") + variable);
    }
    return arguments;
}

std::vector<ProjectOption> configureOptions(std::string_view help)
{
    static const QRegularExpression option(R"(^\s+--((?:enable|with)-[a-z0-9_-]+)(\S*)\s*(.*))");
    std::vector<ProjectOption> options;
    for (const std::string_view line : linesOf(help))
        if (const QRegularExpressionMatch found = option.match(QString::fromUtf8(line.data(), std::ssize(line)));
            found.hasMatch() && found.captured(1).size() > qsizetype(sizeof "enable"))
            options.push_back({.name = found.captured(1).toStdString(),
                               .description = found.captured(3).toStdString(),
                               .onValue = found.captured(2).startsWith('=') ? "" : "yes"});
    return options;
}

void buildWithAutotools(ScriptRun& run, const BuildSettings& settings)
{
    const auto has = [&](const char* name) {
        std::error_code ignored;
        return std::filesystem::exists(run.mirroredTop() + "/" + name, ignored);
    };
    if (refusesGoals(run, settings.targets) || !run.mayRunRecipes())
        return;
    if (!has("configure")) {
        const ProcessResult made = run.ask({"autoreconf", "--install"});
        if (run.lacks(made, "autoreconf"))
            return;
        if (!made.succeeded())
            return run.fail("autoreconf could not make its configure script. Make that as the project says to",
                            made.output);
    }
    run.answer.options = configureOptions(run.ask({"sh", "./configure", "--help"}).output);
    const Words earlier =
        has("config.status") ? splitWords(run.ask({"sh", "./config.status", "--config"}).output) : Words();
    const ProcessResult configured = run.ask(Words{"sh", "./configure"} + earlier + configureArguments(settings));
    if (!configured.succeeded())
        return run.fail("its configure script failed. Fix the error that it gives; --set with-cuda=DIR passes an "
                        "option, and --set NAME=VALUE a variable",
                        configured.output);
    // Not --always-make, which would configure it again in each folder.
    if (run.lacks(run.ask({"make", "--keep-going", "clean"}), "make"))
        return;
    Words variables = configureArguments(settings);
    std::erase_if(variables, [](const std::string& argument) { return argument.starts_with('-'); });
    run.watch(Words{"make", "--keep-going", "--"} + variables + settings.targets);
}

} // namespace

Project loadMakeProject(const BuildContext& context, const FolderSurvey& survey)
{
    const BuildSettings& settings = context.settings;
    return runBuildScripts(context, findToolkit(settings.toolkit), survey, settings.variables + settings.targets,
                           [&](ScriptRun& run) { askMake(run, settings, survey.builds.front()); });
}

Project loadAutotoolsProject(const BuildContext& context, const FolderSurvey& survey)
{
    const BuildSettings& settings = context.settings;
    return runBuildScripts(context, findToolkit(settings.toolkit), survey, settings.variables + settings.targets,
                           [&](ScriptRun& run) { buildWithAutotools(run, settings); });
}

} // namespace cuatlas

#include "core/build/build_files.h"

#include "core/base/input_error.h"
#include "core/base/text.h"
#include "core/compiler/cache.h"
#include "core/system/text_file.h"

#include <QRegularExpression>

#include <nlohmann/json.hpp>

#include <filesystem>
#include <set>
#include <utility>

namespace cuatlas {
namespace {

namespace fs = std::filesystem;

void append(std::vector<ShellCommand>& all, std::vector<ShellCommand> more)
{
    std::ranges::move(more, std::back_inserter(all));
}

/// The inputs of the rule that regenerates build.ninja, in which "$ " is a space.
Words ninjaRegenerationInputs(const std::string& text)
{
    std::string list(after(text, ": RERUN_CMAKE |", "\n"));
    for (std::size_t at = list.find('$'); at != std::string::npos; at = list.find('$', at + 2))
        list[at] = '\\';
    return splitWords(list);
}

nlohmann::json mesonInfo(const std::string& buildFolder, const char* name)
{
    return nlohmann::json::parse(contentsIfAny(buildFolder + "/meson-info/" + name), nullptr, false);
}

bool meansOff(const std::string& value)
{
    return isOneOf(QString::fromStdString(value).toLower().toStdString(), {"", "0", "off", "no", "n", "false"});
}

} // namespace

std::vector<ShellCommand> readCompileCommands(const std::string& path)
{
    std::vector<ShellCommand> commands;
    try {
        const nlohmann::json entries = nlohmann::json::parse(readTextFile(path));
        for (const nlohmann::json& entry : entries.get_ref<const nlohmann::json::array_t&>()) {
            const std::string directory = resolvedPath(fs::path(path).parent_path(), entry.at("directory"));
            if (entry.contains("arguments"))
                commands.push_back({directory, entry.at("arguments").get<Words>()});
            else
                append(commands, splitShellLine(entry.at("command").get<std::string>(), directory));
        }
    } catch (const nlohmann::json::exception& error) {
        throw InputError("not a valid compilation database: " + std::string(after(error.what(), "] ", "\n")));
    }
    return commands;
}

std::vector<ShellCommand> parseCommandListing(std::string_view text, const std::string& directory)
{
    std::vector<ShellCommand> commands;
    std::vector<std::string> directories{directory};
    std::string joined;
    for (const std::string_view line : linesOf(text)) {
        constexpr std::string_view entering = ": Entering directory ";
        if (const std::size_t at = line.find(entering); at != std::string_view::npos && line.ends_with('\'')) {
            const std::string_view inQuotes = line.substr(at + entering.size());
            directories.emplace_back(inQuotes.substr(1, inQuotes.size() - 2));
        } else if (contains(line, ": Leaving directory ") && directories.size() > 1) {
            directories.pop_back();
        } else if (line.ends_with('\\')) {
            joined += line.substr(0, line.size() - 1);
        } else {
            append(commands, splitShellLine(joined.append(line), directories.back()));
            joined.clear();
        }
    }
    return commands;
}

Words readCMakeTargetFolders(const std::string& buildFolder)
{
    const std::string listing = readTextFile(buildFolder + "/CMakeFiles/TargetDirectories.txt");
    const std::vector<std::string_view> folders = linesOf(listing);
    return {folders.begin(), folders.end()};
}

std::vector<ShellCommand> readCMakeLinkScripts(const std::string& buildFolder)
{
    std::vector<ShellCommand> commands;
    for (const fs::path folder : readCMakeTargetFolders(buildFolder))
        for (const char* name : {"dlink.txt", "link.txt"})
            if (std::error_code ignored; fs::exists(folder / name, ignored))
                append(commands, parseCommandListing(readTextFile(folder / name), folder.parent_path().parent_path()));
    return commands;
}

std::vector<ShellCommand> readCMakeCompiles(const std::string& buildFolder)
{
    std::string recipes;
    for (const std::string& folder : readCMakeTargetFolders(buildFolder)) {
        // Only these recipes use the variables of flags.make, and only an object's has -c.
        const std::string rules = contentsIfAny(folder + "/build.make");
        std::string own;
        for (const std::string_view line : linesOf(rules))
            if (line.starts_with('\t') && contains(line, "_FLAGS)") && contains(line, " -c "))
                own.append(line) += '\n';
        const std::string variables = contentsIfAny(folder + "/flags.make");
        for (const std::string_view line : linesOf(variables))
            if (const std::size_t end = line.find(" ="); end != std::string_view::npos && !line.starts_with('#'))
                own = replaced(std::move(own), "$(" + std::string(line.substr(0, end)) + ")",
                               replaced(std::string(line.substr(end + 2)), "\\#", "#"));
        recipes += replaced(replaced(std::move(own), "$(CMAKE_COMMAND)", "cmake"), "$$", "$");
    }
    return parseCommandListing(recipes, buildFolder);
}

std::string readCMakeRecipes(const std::string& buildFolder)
{
    static const QRegularExpression variable(R"(\$\(\w+\))");
    // These rules are not a part of the build.
    static const QRegularExpression aside(R"((\.[is]|/clean|/depend|\.provides|\.requires):)");
    std::string recipes;
    for (const std::string& folder : readCMakeTargetFolders(buildFolder)) {
        const std::string rules = contentsIfAny(folder + "/build.make");
        bool counts = false;
        for (const std::string_view line : linesOf(rules)) {
            QString text = QString::fromUtf8(line.data(), std::ssize(line));
            if (!line.starts_with('\t'))
                counts = !text.contains(aside);
            else if (counts && !contains(line, "cmake_echo_color") && !contains(line, "cmake_clean_target.cmake"))
                recipes += text.replace("$(CMAKE_COMMAND)", "cmake").remove(variable).toStdString() + "\n";
        }
    }
    return recipes;
}

std::vector<std::string> readCMakeInputs(const std::string& buildFolder)
{
    std::error_code ignored;
    const Words inputs = fs::exists(buildFolder + "/build.ninja", ignored)
                             ? ninjaRegenerationInputs(readTextFile(buildFolder + "/build.ninja"))
                             : splitWords(after(readTextFile(buildFolder + "/CMakeFiles/Makefile.cmake"),
                                                "set(CMAKE_MAKEFILE_DEPENDS", "\n  )"));
    const std::string modules = readCMakeCache(buildFolder)["CMAKE_ROOT"].value + "/";
    std::vector<std::string> files;
    for (const std::string& input : inputs) {
        const std::string path = resolvedPath(buildFolder, input);
        if (!path.starts_with(modules) && !path.starts_with(buildFolder + "/CMakeFiles/") &&
            path != buildFolder + "/CMakeCache.txt")
            files.push_back(path);
    }
    return files;
}

CMakeCache readCMakeCache(const std::string& buildFolder)
{
    CMakeCache cache;
    const std::string text = readTextFile(buildFolder + "/CMakeCache.txt");
    std::string help;
    for (const std::string_view line : linesOf(text)) {
        if (line.starts_with("//"))
            help += line.substr(2);
        const std::size_t equals = line.find('=');
        const std::size_t colon = line.substr(0, equals).rfind(':');
        if (line.starts_with('#') || line.starts_with("//") || equals == line.npos || colon == line.npos)
            continue;
        cache[std::string(line.substr(0, colon))] = {std::string(line.substr(colon + 1, equals - colon - 1)),
                                                     std::string(line.substr(equals + 1)), std::exchange(help, {})};
    }
    return cache;
}

std::vector<ProjectOption> readCMakeOptions(const std::string& buildFolder)
{
    std::vector<ProjectOption> options;
    const CMakeCache cache = readCMakeCache(buildFolder);
    for (const auto& [name, variable] : cache)
        if (isOneOf(variable.type, {"BOOL", "STRING"}) && !name.starts_with("CMAKE_") &&
            !cache.contains(name + "-ADVANCED"))
            options.push_back(
                {name, variable.value, variable.help, variable.type == "BOOL" && meansOff(variable.value) ? "ON" : ""});
    return options;
}

std::string readMesonSourceFolder(const std::string& buildFolder)
{
    const nlohmann::json info = mesonInfo(buildFolder, "meson-info.json");
    const auto source = "/directories/source"_json_pointer;
    return info.contains(source) && info[source].is_string() ? info[source].get<std::string>() : "";
}

std::vector<ProjectOption> readMesonOptions(const std::string& buildFolder)
{
    std::vector<ProjectOption> options;
    const nlohmann::json all = mesonInfo(buildFolder, "intro-buildoptions.json");
    for (const nlohmann::json& option : all.is_array() ? all : nlohmann::json::array()) {
        if (!option.is_object() || option.value("section", "") != "user" || !option.contains("value"))
            continue;
        const std::string value =
            option["value"].is_string() ? option["value"].get<std::string>() : option["value"].dump();
        options.push_back({option.value("name", ""), value, option.value("description", ""),
                           value == "false"      ? "true"
                           : value == "disabled" ? "enabled"
                                                 : ""});
    }
    return options;
}

Words readMesonSettings(const std::string& buildFolder)
{
    static const QRegularExpression quoted("'([^']*)'");
    Words arguments;
    const std::string text = contentsIfAny(buildFolder + "/meson-private/cmd_line.txt");
    std::string_view section;
    for (const std::string_view line : linesOf(text)) {
        const std::string name(line.substr(0, line.find(" = ")));
        const std::string value(after(line, " = "));
        if (line.starts_with('['))
            section = line;
        else if (section == "[options]" && name != line)
            arguments.push_back(std::string("-D").append(name).append("=").append(value));
        else if (name == "native_file" || name == "cross_file")
            for (const QRegularExpressionMatch& file : quoted.globalMatch(QString::fromStdString(value)))
                arguments.insert(arguments.end(), {"--" + replaced(name, "_", "-"), file.captured(1).toStdString()});
    }
    return arguments;
}

std::vector<ProjectOption> parseMakeOptions(std::string_view makefile)
{
    static const QRegularExpression assignment(R"(^ *(?:export +)?([A-Za-z_]\w*) *([?:+]?)= *([^#]*))");
    static const QRegularExpression test(R"(^ *(?:ifeq *\( *\$[({](\w+)[)}] *, *(\w+) *\)|ifdef +(\w+)))");
    std::map<std::string, std::string> defaults;
    std::map<std::string, std::string> tested;
    std::set<std::string> offered;
    for (const std::string_view line : linesOf(makefile)) {
        const QString text = QString::fromUtf8(line.data(), std::ssize(line));
        if (const QRegularExpressionMatch set = assignment.match(text); set.hasMatch()) {
            defaults.try_emplace(set.captured(1).toStdString(), set.captured(3).trimmed().toStdString());
            if (set.captured(2) == "?")
                offered.insert(set.captured(1).toStdString());
        } else if (const QRegularExpressionMatch asked = test.match(text); asked.hasMatch()) {
            const std::string name = (asked.captured(1) + asked.captured(3)).toStdString();
            const std::string value = asked.captured(2).toStdString();
            tested.try_emplace(name, meansOff(value) ? "1" : value);
        }
    }
    for (const auto& [name, value] : tested)
        if (!contains(defaults[name], "$") && name != "OS")
            offered.insert(name);
    std::vector<ProjectOption> options;
    options.reserve(offered.size());
    for (const std::string& name : offered)
        options.push_back(
            {.name = name, .value = defaults[name], .onValue = meansOff(defaults[name]) ? tested[name] : ""});
    return options;
}

std::vector<std::string> parsePresetListing(std::string_view text)
{
    std::vector<std::string> names;
    for (const std::string_view line : linesOf(text))
        if (trimmed(line).starts_with('"'))
            names.emplace_back(after(line, "\"", "\""));
    return names;
}

} // namespace cuatlas

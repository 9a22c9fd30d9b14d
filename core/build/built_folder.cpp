#include "core/build/built_folder.h"

#include "core/base/text.h"
#include "core/build/build_files.h"
#include "core/build/file_kinds.h"
#include "core/system/process.h"
#include "core/system/text_file.h"

#include <QRegularExpression>

#include <algorithm>
#include <filesystem>
#include <set>

namespace cuatlas {
namespace {

namespace fs = std::filesystem;

/// As the rules of make or ninja name them, from the top of the build folder.
std::set<std::string> cudaObjectsOf(const std::string& build)
{
    static const QRegularExpression rule(R"(^(?:build )?((?:[^\s$\\]|[$\\].)+(?:\.cu|_link)\.o)[: ])",
                                         QRegularExpression::MultilineOption);
    static const QRegularExpression escape(R"([$\\](.))");
    std::string rules = contentsIfAny(build + "/build.ninja");
    const std::string targetFolders = contentsIfAny(build + "/CMakeFiles/TargetDirectories.txt");
    for (const std::string_view folder : linesOf(targetFolders))
        rules += contentsIfAny(std::string(folder) + "/build.make");
    std::set<std::string> objects;
    for (const QRegularExpressionMatch& match : rule.globalMatch(QString::fromStdString(rules)))
        objects.insert(match.captured(1).replace(escape, "\\1").toStdString());
    return objects;
}

/// What the compiler said that it read: in a file for make or for FindCUDA, or in ninja's own records.
Words inputsOfObject(const std::string& object, const std::string& build, const std::stop_token& stop)
{
    const std::string path = resolvedPath(build, object);
    if (const std::string listed = contentsIfAny(path + ".d") + contentsIfAny(path + ".depend"); !listed.empty())
        return splitWords(replaced(listed, "\\\n", " "));
    Words inputs;
    if (std::error_code ignored; !fs::exists(build + "/build.ninja", ignored))
        return inputs;
    const std::string records =
        runProcess({.arguments = {readCMakeCache(build)["CMAKE_MAKE_PROGRAM"].value, "-n", "-t", "deps", object},
                    .directory = build},
                   stop)
            .output;
    for (const std::string_view line : linesOf(records))
        inputs.emplace_back(trimmed(line));
    return inputs;
}

} // namespace

bool hasCurrentObjects(const std::string& buildFolder, const std::stop_token& stop)
{
    const std::set<std::string> objects = cudaObjectsOf(buildFolder);
    return std::ranges::all_of(objects, [&](const std::string& object) {
        std::error_code missing;
        const auto made = fs::last_write_time(resolvedPath(buildFolder, object), missing);
        const auto isNewer = [&](const std::string& input) {
            std::error_code ignored;
            return fs::last_write_time(resolvedPath(buildFolder, input), ignored) > made;
        };
        if (missing)
            return false;
        if (object.ends_with("_link.o"))
            return std::ranges::none_of(objects, [&](const std::string& other) {
                return isWithin(other, object.substr(0, object.rfind('/'))) && isNewer(other);
            });
        return std::ranges::none_of(inputsOfObject(object, buildFolder, stop),
                                    [&](const std::string& input) { return isCode(input) && isNewer(input); });
    });
}

} // namespace cuatlas

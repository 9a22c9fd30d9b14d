#include "core/build/built_folder.h"

#include "core/base/text.h"
#include "core/build/build_files.h"
#include "core/build/build_records.h"
#include "core/build/file_kinds.h"
#include "core/build/input_changes.h"
#include "core/system/file_times.h"
#include "core/system/text_file.h"

#include <QRegularExpression>

#include <algorithm>
#include <filesystem>
#include <set>

namespace cuatlas {
namespace {

namespace fs = std::filesystem;

/// As the rules of make or ninja name them, from the top of the build folder. A source of any name can be CUDA.
std::set<std::string> objectsOf(const std::string& build)
{
    static const QRegularExpression rule(R"(^(?:build )?((?:[^\s$\\]|[$\\].)+\.o)[: ])",
                                         QRegularExpression::MultilineOption);
    static const QRegularExpression escape(R"([$\\](.))");
    std::string rules = contentsIfAny(build + "/build.ninja");
    std::error_code ignored;
    for (const std::string& folder : fs::exists(build + "/Makefile", ignored) ? readCMakeTargetFolders(build) : Words())
        rules += contentsIfAny(folder + "/build.make");
    std::set<std::string> objects;
    for (const QRegularExpressionMatch& match : rule.globalMatch(QString::fromStdString(rules)))
        objects.insert(match.captured(1).replace(escape, "\\1").toStdString());
    return objects;
}

} // namespace

bool hasCurrentObjects(const BuildContext& context, const std::string& buildFolder)
{
    const std::set<std::string> objects = objectsOf(buildFolder);
    std::map<std::string, Words> recorded = inputsInNinjasRecords(context, buildFolder);
    InputChanges changes(buildFolder, buildFolder);
    return !objects.empty() && std::ranges::all_of(objects, [&](const std::string& object) {
        const std::optional<InputChanges::Time> made = modifiedAt(resolvedPath(buildFolder, object));
        const auto isNewer = [&](const std::string& input) {
            return changes.changeOf(resolvedPath(buildFolder, input)) > made;
        };
        if (!made)
            return false;
        if (object.ends_with("_link.o"))
            return std::ranges::none_of(objects, [&](const std::string& other) {
                return isWithin(other, object.substr(0, object.rfind('/'))) &&
                       modifiedAt(resolvedPath(buildFolder, other)) > made;
            });
        const std::string path = resolvedPath(buildFolder, object);
        return std::ranges::none_of(recorded[object] + inputsListedIn(path + ".d") + inputsListedIn(path + ".depend"),
                                    [&](const std::string& input) { return isCode(input) && isNewer(input); });
    });
}

} // namespace cuatlas

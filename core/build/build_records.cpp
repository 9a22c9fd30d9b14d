#include "core/build/build_records.h"

#include "core/base/input_error.h"
#include "core/base/text.h"
#include "core/build/build_files.h"
#include "core/system/text_file.h"

#include <QTemporaryDir>

#include <algorithm>
#include <filesystem>

namespace cuatlas {

bool usesNinja(const std::string& buildFolder)
{
    std::error_code ignored;
    return std::filesystem::exists(buildFolder + "/build.ninja", ignored);
}

ProcessResult askBuildTool(const BuildContext& context, const std::string& buildFolder, const Words& arguments)
{
    std::error_code ignored;
    const std::string tool = std::filesystem::exists(buildFolder + "/CMakeCache.txt", ignored)
                                 ? readCMakeCache(buildFolder)["CMAKE_MAKE_PROGRAM"].value
                                 : "ninja";
    return runWithoutWrites(context, Words{tool} + arguments, buildFolder);
}

std::vector<ShellCommand> compilesIn(const BuildContext& context, const std::string& buildFolder)
{
    if (!usesNinja(buildFolder))
        return readCMakeCompiles(buildFolder);
    Words arguments{"-t", "compdb"};
    const ProcessResult rules = askBuildTool(context, buildFolder, {"-t", "rules"});
    if (!rules.succeeded())
        throw InputError("ninja " + rules.failure());
    for (const std::string_view rule : linesOf(rules.output))
        if (contains(rule, "_COMPILER"))
            arguments.emplace_back(rule);
    // With no rule named, it would list every command.
    if (arguments.size() == 2)
        return {};
    const auto scratch = Cache::scratchFolder();
    const std::string database = scratch->filePath("compile_commands.json").toStdString();
    writeFile(database, askBuildTool(context, buildFolder, arguments).output);
    return readCompileCommands(database);
}

std::map<std::string, Words> inputsInNinjasRecords(const BuildContext& context, const std::string& buildFolder,
                                                   const Words& objects)
{
    std::map<std::string, Words> inputs;
    if (!usesNinja(buildFolder))
        return inputs;
    // It prints "OBJECT: #deps 2, ..." and then an indented line for each input.
    const std::string records = askBuildTool(context, buildFolder, Words{"-n", "-t", "deps"} + objects).output;
    std::string object;
    for (const std::string_view line : linesOf(records)) {
        if (line.starts_with(' '))
            inputs[object].emplace_back(trimmed(line));
        else
            object = line.substr(0, line.rfind(": #deps"));
    }
    return inputs;
}

Words inputsListedIn(const std::string& list)
{
    const std::string text = contentsIfAny(list);
    Words inputs;
    if (list.ends_with(".depend")) {
        for (const std::string_view line : linesOf(text))
            if (const std::string_view quoted = after(line, "\"", "\""); !quoted.empty())
                inputs.emplace_back(quoted);
        return inputs;
    }
    inputs = splitWords(replaced(text, "\\\n", " "));
    const auto colon = std::ranges::find_if(inputs, [](const std::string& word) { return word.ends_with(':'); });
    inputs.erase(inputs.begin(), colon == inputs.end() ? colon : colon + 1);
    return inputs;
}

std::string findCudaScriptOf(const std::string& object)
{
    Words scripts;
    if (std::error_code ignored; std::filesystem::exists(object + ".cmake.pre-gen", ignored))
        for (const auto& entry :
             std::filesystem::directory_iterator(std::filesystem::path(object).parent_path(), ignored))
            if (const std::string path = entry.path(); path.starts_with(object + ".") && path.ends_with(".cmake"))
                scripts.push_back(path);
    return scripts.size() == 1 ? scripts.front() : "";
}

} // namespace cuatlas

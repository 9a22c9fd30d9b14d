#include "core/input/inputs.h"

#include "core/base/text.h"
#include "core/binary/device_code.h"
#include "core/binary/wheel.h"
#include "core/build/file_kinds.h"

#include <filesystem>
#include <set>

namespace cuatlas {
namespace {

namespace fs = std::filesystem;

constexpr Bytes headSize = 64;

Input::Kind kindOf(const fs::path& path)
{
    if (std::error_code ignored; fs::is_directory(path, ignored))
        return Input::Kind::Folder;
    if (std::error_code ignored; fs::is_fifo(path, ignored))
        throw InputError(
            "a pipe, not a regular file. To map a log or a report from one, pass it as standard input, with -");
    const FileSlice file(path);
    if (file.size() == 0)
        throw InputError("the file is empty");
    if (const std::string head = file.head(headSize); isBinary(head) || isWheel(head))
        return Input::Kind::Binary;
    if (path.extension() == ".cu" || isCxxSource(path))
        return Input::Kind::Source;

    return path.filename() == "compile_commands.json" ? Input::Kind::CompileCommands : Input::Kind::Other;
}

} // namespace

std::vector<Input> classifyInputs(const std::vector<std::string>& paths, Snapshot& snapshot)
{
    std::vector<Input> inputs;
    std::set<fs::path> seen;
    std::map<std::string, int> usesOfName;
    for (const std::string& given : paths) {
        std::error_code ignored;
        fs::path path = fs::absolute(given, ignored);
        // Where that fails, as in a loop of links, the file's bare name would be looked for in the current folder.
        if (const fs::path folder = fs::weakly_canonical(path.parent_path(), ignored); !folder.empty())
            path = folder / path.filename();
        // A build file stands for its project.
        if (isOneOf(path.filename().native(),
                    {"CMakeLists.txt", "Makefile", "meson.build", "setup.py", "configure.ac"}) &&
            fs::exists(path, ignored))
            path = path.parent_path();
        if (fs::is_directory(path, ignored))
            path = fs::canonical(path, ignored);
        try {
            const Input::Kind kind = kindOf(path);
            if (!seen.insert(fs::canonical(path, ignored)).second)
                continue;
            inputs.push_back({kind, {.path = path, .name = path.filename()}});
            ++usesOfName[inputs.back().file.name];
        } catch (const InputError& error) {
            snapshot.unread.push_back({given, error.what()});
            snapshot.dependencies.push_back(path);
        }
    }
    for (Input& input : inputs)
        if (std::error_code ignored; usesOfName[input.file.name] > 1)
            input.file.name = fs::proximate(input.file.path, ignored);
    return inputs;
}

std::vector<InputFile> binariesUnder(const std::string& folder)
{
    std::vector<InputFile> files;
    std::set<fs::path> seen;
    for (const std::string& path : filesUnder(folder)) {
        try {
            std::error_code ignored;
            if ((path.ends_with(".whl") || isBinary(FileSlice(path).head(headSize))) &&
                seen.insert(fs::canonical(path, ignored)).second)
                files.push_back({path, fs::path(path).lexically_relative(folder), true});
        } catch (const InputError&) {
            // Reading it again will name it, with the cause.
            files.push_back({path, fs::path(path).lexically_relative(folder), true});
        }
    }
    return files;
}

} // namespace cuatlas

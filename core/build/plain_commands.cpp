#include "core/build/plain_commands.h"

#include "core/base/input_error.h"
#include "core/base/text.h"
#include "core/build/build_files.h"
#include "core/build/file_kinds.h"
#include "core/compiler/cuda_command.h"
#include "core/system/process.h"

#include <QRegularExpression>

#include <algorithm>
#include <filesystem>

namespace cuatlas {
namespace {

std::string toolName(const std::string& word)
{
    return std::filesystem::path(word).filename();
}

bool isMake(const ShellCommand& command)
{
    return isOneOf(toolName(command.words.front()), {"make", "gmake"});
}

class Plainness {
public:
    explicit Plainness(const std::string& project) : m_project(project) {}

    bool of(ShellCommand command)
    {
        static const QRegularExpression hostCompiler(
            R"((^|-)(gcc|g\+\+|cc|c\+\+|clang|clang\+\+|gfortran|ar|ranlib|strip)(-[\d.]+)?$)");
        Words& words = command.words;
        while (words.size() > 1 && isOneOf(toolName(words.front()), {"ccache", "sccache", "env"}))
            words.erase(words.begin());
        const std::string name = words.empty() ? ":" : toolName(words.front());
        if (isOneOf(name, {":", "true", "echo", "printf", "mkdir", "rm"}))
            return true;
        if (name == "cmake")
            return words.size() > 2 && words[1] == "-E" &&
                   isOneOf(words[2], {"rm", "remove", "make_directory", "echo", "cmake_link_script",
                                      "cmake_symlink_library", "cmake_symlink_executable"});
        const std::string program =
            contains(words.front(), "/") ? resolvedPath(command.directory, words.front()) : name;
        if (name == "nvcc")
            return !isScript(program) || !isWithin(findProgram(program), m_project);
        return !contains(words.front(), "=") && hostCompiler.match(QString::fromStdString(name)).hasMatch() &&
               !isScript(program) && (contains(name, "clang") || std::ranges::none_of(words, isCudaSource));
    }

private:
    static bool isCudaSource(const std::string& word) { return word.ends_with(".cu"); }

    bool isScript(const std::string& program)
    {
        const auto [entry, isNew] = m_scripts.try_emplace(program);
        if (const std::string path = isNew ? findProgram(program) : ""; !path.empty())
            entry->second = !isElfFile(path);
        return entry->second;
    }

    const std::string& m_project;
    std::map<std::string, bool> m_scripts;
};

} // namespace

bool arePlainCommands(const std::vector<ShellCommand>& commands, const std::string& project)
{
    Plainness plainness(project);
    return std::ranges::all_of(commands, [&](const ShellCommand& command) {
        try {
            // A response file may be one that only the build writes.
            parseCudaCommand(command);
        } catch (const InputError&) {
            return false;
        }
        return plainness.of(command);
    });
}

bool isPlainListing(std::string_view listing, const std::string& directory, const std::string& project)
{
    static const QRegularExpression makeSpeaks(R"(^g?make(\[\d+\])?: )");
    static const QRegularExpression quotedOrEscaped(R"('[^']*'|\\.)");
    static const QRegularExpression leftToShell(R"([$`~]|^(?:[^"]|"[^"]*")*[<>|{])");
    std::string lines;
    std::ptrdiff_t recursions = 0;
    for (const std::string_view line : linesOf(listing)) {
        QString text = QString::fromUtf8(line.data(), std::ssize(line));
        if (text.contains(makeSpeaks)) {
            recursions += std::ptrdiff_t(contains(line, "]: Entering directory "));
            if (!contains(line, "ing directory "))
                continue;
        } else if (text.remove(quotedOrEscaped).contains(leftToShell)) {
            return false;
        }
        lines.append(line).push_back('\n');
    }
    std::vector<ShellCommand> commands = parseCommandListing(lines, directory);
    return std::ptrdiff_t(std::erase_if(commands, isMake)) == recursions && arePlainCommands(commands, project);
}

} // namespace cuatlas

#include "core/compiler/plain_paths.h"

#include "core/base/input_error.h"
#include "core/base/text.h"
#include "core/compiler/nvcc_steps.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>

namespace cuatlas {
namespace {

namespace fs = std::filesystem;

/// The same for the same path, since the symbols of static variables are made from it.
std::string standInFor(const std::string& path)
{
    const std::string folder = Cache::folder() + "/stand-ins";
    std::error_code ignored;
    fs::create_directories(folder, ignored);
    return folder + "/" + Cache::keyOf({path}).substr(0, 16);
}

/// nvcc passes on the source's real path only as a label, so there it is enough that the shell runs nothing.
bool isSafeAsLabel(const std::string& path)
{
    constexpr std::array hazards{"`", "$(", "${", "$[", "\\\""};
    return std::ranges::none_of(hazards, [&](const char* hazard) { return contains(path, hazard); });
}

} // namespace

bool isPlainForNvcc(std::string_view path)
{
    return path.find_first_of("\"$`\\\n") == std::string_view::npos;
}

PlainPaths::PlainPaths(CudaCommand command) : m_command(std::move(command))
{
    std::error_code ignored;
    for (std::string& flag : m_command.flags) {
        if (!flag.starts_with("-I") || (isPlainForNvcc(flag) && flag.find_first_of(",'") == std::string::npos))
            continue;
        // Otherwise it is a list, or is quoted as nvcc wants it.
        const std::string folder = resolvedPath(m_command.directory, flag.substr(2));
        if (!fs::is_directory(folder, ignored))
            continue;
        const std::string link = standInFor(folder);
        if (fs::read_symlink(link, ignored) != folder) {
            fs::remove(link, ignored);
            fs::create_symlink(folder, link, ignored);
        }
        m_folders[link] = folder;
        flag = "-I" + link;
    }

    const std::string source = resolvedPath(m_command.directory, m_command.inputs.front());
    if (isPlainForNvcc(m_command.inputs.front()) && isSafeAsLabel(source) &&
        isSafeAsLabel(fs::weakly_canonical(source, ignored)))
        return;
    const bool quoted = !contains(source, "\"");
    if (contains(source, "\n") || (!quoted && contains(source, ">")))
        throw InputError("nvcc cannot compile a file whose path has a line end, or both \" and >");
    m_standInSource = standInFor(source) + ".cu";
    writeFile(m_standInSource,
              quoted ? fmt::format("#include \"{}\"\n", source) : fmt::format("#include <{}>\n", source));
    m_command.inputs = {m_standInSource};
}

StepResult PlainPaths::withRealPaths(StepResult result) const
{
    for (const auto& [link, folder] : m_folders) {
        // As a line marker spells it.
        const std::string escaped = replaced(replaced(folder, "\\", "\\\\"), "\"", "\\\"");
        if (const auto declarations = result.files.find(made::declarations); declarations != result.files.end())
            declarations->second = replaced(std::move(declarations->second), link, escaped);
        for (std::string& dependency : result.dependencies)
            dependency = replaced(std::move(dependency), link, folder);
        for (CommandRecord& record : result.commands)
            record.output = replaced(std::move(record.output), link, folder);
    }
    std::erase(result.dependencies, m_standInSource);
    return result;
}

} // namespace cuatlas

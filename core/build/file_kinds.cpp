#include "core/build/file_kinds.h"

#include "core/base/text.h"

#include <filesystem>
#include <fstream>

namespace cuatlas {
namespace {

bool hasExtension(const std::string& path, std::initializer_list<std::string_view> extensions)
{
    return isOneOf(std::filesystem::path(path).extension().native(), extensions);
}

} // namespace

bool isBuildProduct(const std::string& path)
{
    return isObjectFile(path) || contains(path, ".so.") ||
           hasExtension(path, {".a", ".so", ".lo", ".la", ".d", ".Po", ".Tpo", ".gch", ".pch", ".pyc", ".log"});
}

bool isObjectFile(const std::string& path)
{
    return hasExtension(path, {".o", ".obj", ".cubin", ".fatbin"});
}

bool isCode(const std::string& path)
{
    return hasExtension(path,
                        {".cu", ".cuh", ".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".hxx", ".inl", ".inc"});
}

bool isCxxSource(const std::string& path)
{
    return hasExtension(path, {".cc", ".cpp", ".cxx"});
}

bool isBuildScript(const std::string& path)
{
    const std::string name = std::filesystem::path(path).filename();
    return hasExtension(path, {".mk", ".make", ".cmake", ".sh", ".ninja"}) || name.starts_with("Makefile") ||
           isOneOf(name, {"makefile", "GNUmakefile", "CMakeLists.txt", "CMakeCache.txt", "meson.build", "setup.py",
                          "SConstruct", "SConscript"});
}

bool isElfFile(const std::string& path)
{
    std::string head(4, '\0');
    if (std::error_code ignored; std::filesystem::is_regular_file(path, ignored))
        std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head));
    return head == "\177ELF";
}

bool isBuildFolder(const std::string& folder)
{
    std::error_code ignored;
    return std::filesystem::exists(folder + "/CMakeCache.txt", ignored) ||
           std::filesystem::exists(folder + "/meson-private", ignored);
}

bool isWithin(std::string_view path, std::string_view folder)
{
    return path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/');
}

} // namespace cuatlas

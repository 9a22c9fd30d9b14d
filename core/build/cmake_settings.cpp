#include "core/build/cmake_settings.h"

#include "core/base/text.h"
#include "core/build/file_kinds.h"

#include <QRegularExpression>

#include <fmt/core.h>

#include <filesystem>

namespace cuatlas {
namespace {

/// Such as a toolchain file or a package that Conan has put there.
bool isOnlyRead(const std::string& name, const std::string& path)
{
    static const QRegularExpression searched("PREFIX_PATH|MODULE_PATH|INCLUDE|_ROOT|SOURCE_DIR");
    static const QRegularExpression package(R"(([Cc]onfig|^Find.*)\.cmake$)");
    std::error_code ignored;
    if (std::filesystem::is_regular_file(path, ignored) || QString::fromStdString(name).contains(searched))
        return true;
    if (name.ends_with("_DIR") && !name.ends_with("_BINARY_DIR"))
        for (const auto& entry : std::filesystem::directory_iterator(path, ignored))
            if (QString::fromStdString(entry.path().filename()).contains(package))
                return true;
    return false;
}

} // namespace

Words inheritedSettings(const CMakeCache& cache, const std::string& buildFolder, const std::string& newFolder,
                        bool otherToolkit)
{
    Words arguments;
    for (const auto& [name, variable] : cache) {
        const bool isFound = variable.type == "PATH" || variable.type == "FILEPATH";
        const bool ofToolkit = name == "CMAKE_CUDA_COMPILER" || name.starts_with("CUDAToolkit_") ||
                               (name.starts_with("CUDA_") && (isFound || name == "CUDA_VERSION"));
        if (variable.type == "INTERNAL" || variable.type == "STATIC" || (otherToolkit && ofToolkit))
            continue;
        std::string value = variable.value;
        if (isWithin(value, buildFolder) && !contains(value, ";") && !isOnlyRead(name, value))
            value.replace(0, buildFolder.size(), newFolder);
        arguments.push_back(fmt::format("-D{}:{}={}", name, variable.type, value));
    }
    // What FetchContent has downloaded there need not be downloaded again.
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(buildFolder + "/_deps", ignored)) {
        const QString name = QString::fromStdString(entry.path().filename());
        if (name.endsWith("-src"))
            arguments.push_back(fmt::format("-DFETCHCONTENT_SOURCE_DIR_{}={}", name.chopped(4).toUpper().toStdString(),
                                            entry.path().string()));
    }
    return arguments;
}

std::string configurationOf(const CMakeCache& cache, const std::string& chosen)
{
    const auto valueOf = [&](const char* name) { return cache.contains(name) ? cache.at(name).value : ""; };
    if (!contains(valueOf("CMAKE_GENERATOR"), "Multi-Config"))
        return {};
    const std::string all = valueOf("CMAKE_CONFIGURATION_TYPES");
    const std::string usual = valueOf("CMAKE_DEFAULT_BUILD_TYPE");
    return !chosen.empty() ? chosen : !usual.empty() ? usual : all.substr(0, all.find(';'));
}

} // namespace cuatlas

#include "core/compiler/toolkit_swap.h"

#include "core/base/text.h"

#include <algorithm>
#include <filesystem>

namespace cuatlas {
namespace {

enum class Headers : std::uint8_t { NotAToolkits, ToolkitsAlone, AmongOthers };

Headers headersIn(const std::string& folder)
{
    std::error_code ignored;
    const auto has = [&](const char* name) { return std::filesystem::exists(folder + name, ignored); };
    const bool isCccl = folder.ends_with("/cccl") && has("/../cuda_runtime.h");
    if (!isCccl && !(has("/cuda_runtime.h") && has("/crt/host_config.h")))
        return Headers::NotAToolkits;
    return has("/stdio.h") || has("/../conda-meta") ? Headers::AmongOthers : Headers::ToolkitsAlone;
}

} // namespace

void swapToolkit(CudaCommand& command, const Toolkit& toolkit)
{
    std::error_code ignored;
    const std::string own = std::filesystem::weakly_canonical(toolkit.folder, ignored).string() + "/";
    const auto isOwn = [&](const std::string& folder) {
        return std::filesystem::weakly_canonical(folder, ignored).string().starts_with(own);
    };
    Words flags;
    for (std::size_t index = 0; index < command.flags.size(); ++index) {
        const std::string& flag = command.flags[index];
        const bool isSystem = flag == "-isystem" && index + 1 < command.flags.size();
        if (!isSystem && !flag.starts_with("-I")) {
            flags.push_back(flag);
            continue;
        }
        const std::string spelling = isSystem ? command.flags[++index] : flag.substr(2);
        const std::string folder = resolvedPath(command.directory, spelling);
        const Headers headers = isOwn(folder) ? Headers::NotAToolkits : headersIn(folder);
        if (headers == Headers::NotAToolkits)
            flags = flags + (isSystem ? Words{flag, spelling} : Words{flag});
        else if (headers == Headers::AmongOthers)
            flags =
                flags + (command.isClang ? Words{"-idirafter", folder} : Words{"-Xcompiler", "-idirafter," + folder});
    }
    if (command.isClang) {
        std::erase_if(flags, [](const std::string& flag) {
            return flag.starts_with("--cuda-path=") || flag.starts_with("--ptxas-path=");
        });
        flags.push_back("--cuda-path=" + toolkit.folder);
    }
    command.flags = std::move(flags);
    std::erase_if(command.libraryFolders, [&](const std::string& spelling) {
        const std::string folder = resolvedPath(command.directory, spelling);
        return !isOwn(folder) && std::filesystem::exists(folder + "/libcudadevrt.a", ignored);
    });
}

} // namespace cuatlas

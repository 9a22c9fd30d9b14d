#include "core/input/jit_cache.h"

#include "core/base/text.h"
#include "core/binary/device_code.h"
#include "core/build/folder.h"
#include "core/model/labels.h"
#include "core/model/launch_rules.h"
#include "core/reopen/json_fields.h"
#include "core/system/text_file.h"

#include <filesystem>

namespace cuatlas {
namespace {

namespace fs = std::filesystem;

bool hasTwin(fs::path cubin, const char* ending)
{
    std::error_code ignored;
    return fs::exists(cubin.replace_extension(ending), ignored);
}

/// Triton keeps each stage of a kernel beside it, unless it is told to keep only the cubin and its figures.
bool isTritons(const fs::path& cubin)
{
    return cubin.extension() == ".cubin" &&
           (hasTwin(cubin, ".ttir") || hasTwin(cubin, ".ttgir") ||
            hasTwin(cubin.parent_path() / ("__grp__" + cubin.filename().string()), ".json") ||
            (hasTwin(cubin, ".json") &&
             contains(contentsIfAny(fs::path(cubin).replace_extension(".json")), "\"num_warps\"")));
}

bool isCupys(const fs::path& file)
{
    std::error_code ignored;
    return file.extension() == ".cubin" && fs::is_regular_file(file, ignored) &&
           checksumBefore(FileSlice(file).head(64)) > 0;
}

/// Enough of the cache's own name to tell variants apart.
std::string shortKey(const fs::path& name)
{
    return " [" + name.string().substr(0, 6) + "]";
}

void addTritonFacts(const fs::path& cubin, Module& module)
{
    simdjson::dom::parser parser;
    const Fields fields(parseJson(parser, readTextFile(fs::path(cubin).replace_extension(".json"))));
    const int warps = fields.need<int>("num_warps");
    const Launch launch{.from = Launch::From::JitCache,
                        .block = Dim3{std::uint32_t(warps) * threadsPerWarp, 1, 1},
                        .dynamicShared = fields.need<Bytes>("shared"),
                        .optIn = Launch::OptIn::Unknown,
                        .stages = fields.get<int>("num_stages")};
    module.language = Language::Triton;
    module.name = fmt::format("{}, {}, {}{}", cubin.stem().string(), counted(Bytes(warps), "warp"),
                              counted(Bytes(launch.stages), "stage"), shortKey(cubin.parent_path().filename()));
    for (Function& kernel : module.kernels) {
        kernel.usesDynamicShared = launch.dynamicShared > 0U;
        // With warp specialisation, a block can have more warps than the user asked for.
        kernel.launches.emplace_back(launch).block = kernel.requiredBlock.value_or(*launch.block);
    }
    settleLaunches(module);
}

} // namespace

bool isJitCache(const std::string& folder)
try {
    // The cubins of torch.compile are in triton/DEVICE/KEY.
    constexpr int deepest = 3;
    const auto isScript = [](const fs::path& file) {
        return isOneOf(file.filename().native(), {"CMakeLists.txt", "Makefile", "meson.build", "setup.py", ".git"}) ||
               (file.extension() == ".cu" && file.stem().extension() != ".cubin");
    };
    bool hasKernels = false;
    for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied), end;
         entry != end; ++entry) {
        if (isScript(entry->path()))
            return false;
        hasKernels = hasKernels || isTritons(entry->path()) || isCupys(entry->path());
        if (entry.depth() == deepest)
            entry.disable_recursion_pending();
    }
    return hasKernels;
} catch (const std::runtime_error&) {
    return false;
}

std::vector<Unread> lostVariantsIn(const std::string& folder)
{
    std::vector<Unread> lost;
    for (fs::path file : filesUnder(folder)) {
        if (file.extension() != ".json" || !hasTwin(file, ".ptx") || !isTritons(file.replace_extension(".cubin")))
            continue;
        if (std::error_code ignored; !fs::is_regular_file(file, ignored) || !isBinary(FileSlice(file).head(64)))
            lost.push_back({file.lexically_relative(folder), "it is missing or damaged, so this variant has no map"});
    }
    return lost;
}

void addJitFacts(const InputFile& file, Snapshot& itsMap)
{
    const fs::path path = file.path;
    try {
        if (itsMap.modules.size() == 1 && isTritons(path)) {
            itsMap.dependencies.push_back(fs::path(path).replace_extension(".json"));
            addTritonFacts(path, itsMap.modules.front());
        } else if (itsMap.modules.size() == 1 && isCupys(path)) {
            itsMap.modules.front().name = nameAfterKernels(itsMap.modules.front()) + shortKey(path.filename());
        }
    } catch (const InputError& error) {
        itsMap.unread.push_back({fs::path(file.name).replace_extension(".json"),
                                 fmt::format("{}, so the kernel's shared memory is not known", error.what())});
    }
}

} // namespace cuatlas

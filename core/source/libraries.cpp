#include "core/source/libraries.h"

#include "core/base/text.h"
#include "core/model/symbols.h"
#include "core/ptx/declarations.h"
#include "core/source/source_text.h"
#include "core/system/text_file.h"

#include <algorithm>
#include <array>

namespace cuatlas {
namespace {

/// Thrust's kernels are CUB's.
bool isOfSameLibrary(std::string_view first, std::string_view second)
{
    return first == second || (isOneOf(first, {"cub", "thrust"}) && isOneOf(second, {"cub", "thrust"}));
}

/// Without case and underscores, since parallel_for launches a ParallelFor.
std::string lettersOf(std::string_view name)
{
    std::string letters;
    for (const unsigned char c : name)
        if (c != '_')
            letters += char(std::tolower(c));
    return letters;
}

} // namespace

bool isInLibrary(const std::string& file, const CudaCommand& command)
{
    const std::string source =
        command.inputs.empty() ? "" : command.realPath(resolvedPath(command.directory, command.inputs.front()));
    if (file.empty() || file == source)
        return false;
    for (auto flag = command.flags.begin(); flag != command.flags.end(); ++flag)
        if (*flag == "-isystem" && std::next(flag) != command.flags.end())
            if (const std::string folder = resolvedPath(command.realDirectory(), *std::next(flag)) + "/";
                file.starts_with(folder) && !source.starts_with(folder))
                return true;
    return isSystemPath(file) ||
           std::ranges::any_of(std::array{"/third_party/", "/third-party/", "/thirdparty/", "/3rdparty/", "/external/",
                                          "/extern/", "/vendor/", "/_deps/", "/site-packages/"},
                               [&](const char* folder) {
                                   return contains(file, folder) &&
                                          !source.starts_with(file.substr(0, file.rfind(folder)) + folder);
                               });
}

void markLibraries(Module& module, const CudaCommand& command)
{
    for (const auto& [name, variable] : variablesByName(module))
        if (isInLibrary(variable->provenance().file, command))
            variable->editProvenance().inLibrary = true;
    for (Function& kernel : module.kernels)
        if (isInLibrary(kernel.source().file, command))
            kernel.editSource().inLibrary = true;
}

std::optional<Declaration> usersCallOf(const Function& kernel, const Words& files)
{
    const std::string library = nameParts(kernel.symbol).front();
    const std::string letters = lettersOf(demangled(kernel.symbol));
    std::multimap<std::size_t, Declaration, std::greater<>> calls;
    for (const std::string& file : files) {
        const std::string code = codeOf(contentsIfAny(file));
        int number = 0;
        for (const std::string_view line : linesOf(code)) {
            ++number;
            for (const std::string_view word : split(line, " \t(){};,=<>&*")) {
                const std::vector<std::string_view> parts = split(word, ":");
                if (parts.size() > 1 && isOfSameLibrary(parts[0], library) && contains(letters, lettersOf(parts[1])) &&
                    trimmed(line.substr(word.end() - line.begin())).starts_with('('))
                    calls.emplace(parts[1].size(),
                                  Declaration{.name = std::string(word), .file = file, .line = number});
            }
        }
    }
    // CUB is called twice in a row: first only to ask how much room it needs.
    const auto isRival = [&](const auto& call) {
        return call.first == calls.begin()->first &&
               (call.second.file != calls.begin()->second.file || call.second.line > calls.begin()->second.line + 10);
    };
    return calls.empty() || std::ranges::any_of(calls, isRival) ? std::nullopt : std::optional(calls.begin()->second);
}

} // namespace cuatlas

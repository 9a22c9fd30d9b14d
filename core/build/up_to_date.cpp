#include "core/build/up_to_date.h"

#include "core/base/input_error.h"
#include "core/base/text.h"
#include "core/binary/device_code.h"
#include "core/build/build_inputs.h"
#include "core/build/command_reader.h"
#include "core/build/file_kinds.h"
#include "core/system/file_times.h"
#include "core/system/text_file.h"

#include <algorithm>
#include <filesystem>

namespace cuatlas {
namespace {

namespace fs = std::filesystem;
using preload::RecordKind;

DeviceCode codeIfAny(const std::string& path)
try {
    return findDeviceCode(FileSlice(path));
} catch (const InputError&) {
    return {};
}

/// Builds name an object after its source, as in "lib_generated_blur.cu.o". The longest likeness wins.
std::string sourceOfObject(const std::string& object, const Words& sources)
{
    fs::path bare = fs::path(object).replace_extension();
    if (bare.extension() == ".cu")
        bare.replace_extension();
    const std::string& name = bare.native();
    std::string best;
    std::size_t longest = 0;
    for (const std::string& source : sources) {
        const std::string stem = fs::path(source).replace_extension();
        const auto alike =
            std::size_t(std::mismatch(stem.rbegin(), stem.rend(), name.rbegin(), name.rend()).first - stem.rbegin());
        const std::size_t own = fs::path(source).stem().native().size();
        if (alike >= own && alike > longest && own < name.size() &&
            contains("/_-.", name.substr(name.size() - own - 1, 1))) {
            best = source;
            longest = alike;
        }
    }
    return best;
}

/// nvcc leaves the name of its own C++ file among a program's symbols.
bool namesSource(std::string_view program, const std::string& source)
{
    const std::string stem = fs::path(source).stem();
    return contains(program, "_" + stem + ".cudafe1.") || contains(program, "_" + stem + ".compute_");
}

Words uncompiledSources(const Journal& journal, const Project& seen, const KeptSteps& kept)
{
    Words sources;
    std::ranges::copy_if(journal.pathsOf(RecordKind::Considered), std::back_inserter(sources),
                         [](const std::string& path) { return path.ends_with(".cu"); });
    sources = seen.withoutUnit(sources);
    for (auto unit = seen.units.begin(); unit != seen.units.end() && !sources.empty(); ++unit)
        for (const std::string& included : kept.filesRead(unit->command))
            std::erase(sources, included);
    return sources;
}

} // namespace

UpToDate findUpToDate(const Journal& journal, const Project& seen, const KeptSteps& kept,
                      std::chrono::system_clock::time_point started)
{
    std::set<std::string> made;
    for (const ShellCommand& command : journal.commands)
        for (std::string& output : outputsOf(command))
            made.insert(std::move(output));
    const Words sources = uncompiledSources(journal, seen, kept);

    UpToDate found;
    Words programs;
    bool hasRelocatable = false;
    std::set<std::string> looked = journal.pathsOf(RecordKind::Considered);
    looked.insert(journal.pathsOf(RecordKind::Probed).begin(), journal.pathsOf(RecordKind::Probed).end());
    std::error_code ignored;
    for (const std::string& path : looked) {
        const bool isConsidered = journal.pathsOf(RecordKind::Considered).contains(path);
        if (made.contains(path) || isSystemPath(path) || isCode(path) || contains(path, "/CompilerId"))
            continue;
        const bool isNew = changedSince(path, started);
        if (!isObjectFile(path)) {
            if (isConsidered && !isNew && isElfFile(path))
                programs.push_back(path);
            continue;
        }
        const std::string source = sourceOfObject(path, sources);
        // A new object without a source of its own is a copy of one that was seen. An old one that is older than its
        // source is one that a failed build did not reach.
        if ((isNew && source.empty() && !seen.units.empty()) ||
            (!source.empty() && fs::last_write_time(source, ignored) > fs::last_write_time(path, ignored)))
            continue;
        const DeviceCode code = codeIfAny(path);
        if (code.units.empty())
            continue;
        hasRelocatable |= code.units.front().host.has_value();
        found.objects.push_back({path, nameWithin(seen.root, source.empty() ? path : source)});
        if (!source.empty())
            found.sources.insert(source);
    }

    std::ranges::copy_if(sources, std::back_inserter(found.lost),
                         [&](const std::string& source) { return !found.sources.contains(source); });
    for (const std::string& path : hasRelocatable || !found.lost.empty() ? programs : Words()) {
        const std::string bytes = found.lost.empty() ? "" : contentsIfAny(path);
        const std::size_t held = std::erase_if(found.lost, [&](const std::string& source) {
            return namesSource(bytes, source) &&
                   fs::last_write_time(source, ignored) <= fs::last_write_time(path, ignored) &&
                   found.sources.insert(source).second;
        });
        if (held > 0 || (hasRelocatable && !codeIfAny(path).linkInputs.empty()))
            found.programs.push_back({path, nameWithin(seen.root, path)});
    }
    return found;
}

} // namespace cuatlas

#include "core/build/input_changes.h"

#include "core/base/text.h"
#include "core/build/folder.h"
#include "core/system/file_times.h"
#include "core/system/text_file.h"

#include <algorithm>
#include <filesystem>

namespace cuatlas {
namespace {

std::string lastNameOf(std::string_view path)
{
    return std::string(path.substr(path.rfind('/') + 1));
}

} // namespace

// From 3.24 on, CMake makes that folder anew before it reads the scripts.
InputChanges::InputChanges(std::string projectRoot, const std::string& buildFolder)
    : m_root(std::move(projectRoot)), m_configureStart(modifiedAt(buildFolder + "/CMakeFiles/pkgRedirects")),
      m_configureEnd(modifiedAt(buildFolder + "/CMakeFiles/cmake.check_cache"))
{
}

bool InputChanges::areAsTheyWere(const Words& files, Time start)
{
    return std::ranges::all_of(files,
                               [&](const std::string& file) { return changeOf(file).value_or(Time::max()) <= start; });
}

bool InputChanges::mayFindOthers(const Words& inputs, Time start)
{
    if (m_filesByName.empty())
        for (std::string& file : filesUnder(m_root))
            m_filesByName[lastNameOf(file)].push_back(std::move(file));
    const auto isNew = [&](const std::string& name) {
        const auto files = m_filesByName.find(name);
        return files != m_filesByName.end() && !areAsTheyWere(files->second, start);
    };
    return std::ranges::any_of(inputs, [&](const std::string& input) {
        return isNew(lastNameOf(input)) ||
               (input.starts_with(m_root) && std::ranges::any_of(namesTestedIn(input), isNew));
    });
}

const std::optional<InputChanges::Time>& InputChanges::changeOf(const std::string& file)
{
    const auto [entry, isNew] = m_changes.try_emplace(file);
    if (const std::optional<Time> changed = isNew ? contentsChangeOf(file) : std::nullopt)
        entry->second = std::max(*changed, redirectionOf(file));
    return entry->second;
}

/// Each run of CMake sets the mode of what configure_file has written, and replaces only a file that would differ.
std::optional<InputChanges::Time> InputChanges::contentsChangeOf(const std::string& file) const
{
    const std::optional<Time> changed = changedAt(file);
    if (!m_configureStart || changed < m_configureStart || changed > m_configureEnd)
        return changed;
    const std::optional<Time> created = createdAt(file);
    const std::optional<Time> written = modifiedAt(file);
    const bool wasWrittenOnce = created && written >= created && written < *created + std::chrono::seconds(1);
    return wasWrittenOnce ? written : changed;
}

InputChanges::Time InputChanges::redirectionOf(const std::string& path)
{
    namespace fs = std::filesystem;
    // Entered first, which ends a loop of links.
    if (const auto [entry, isNew] = m_redirections.try_emplace(path, Time::min()); !isNew)
        return entry->second;
    const fs::path folder = fs::path(path).parent_path();
    Time latest = std::max(redirectedAt(path).value_or(Time::min()), redirectionOf(folder));
    std::error_code isNoLink;
    if (const fs::path target = fs::read_symlink(path, isNoLink); !isNoLink)
        latest = std::max(latest, redirectionOf(resolvedPath(fs::canonical(folder, isNoLink), target)));
    return m_redirections[path] = latest;
}

const Words& InputChanges::namesTestedIn(const std::string& file)
{
    const auto [entry, isNew] = m_testedNames.try_emplace(file);
    const std::string text = isNew ? contentsIfAny(file) : "";
    for (std::string_view rest = text; !(rest = after(rest, "__has_include")).empty();)
        if (const auto words = split(after(rest, "(", ")"), " \t\"<>"); !words.empty())
            entry->second.push_back(lastNameOf(words.front()));
    return entry->second;
}

} // namespace cuatlas

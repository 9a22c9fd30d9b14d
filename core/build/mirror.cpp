#include "core/build/mirror.h"

#include "core/base/input_error.h"
#include "core/base/text.h"
#include "core/build/file_kinds.h"
#include "core/compiler/cache.h"

#include <utility>

namespace cuatlas {
namespace {

namespace fs = std::filesystem;

/// Build scripts have no reason to change these, and they can be huge.
bool isLinkedNotCopied(const fs::directory_entry& entry)
{
    constexpr std::uintmax_t largestCopy = 8 << 20;
    std::error_code ignored;
    if (entry.is_directory(ignored))
        return isOneOf(entry.path().filename().native(), {".git", "node_modules"}) || entry.path() == Cache::folder() ||
               isBuildFolder(entry.path()) || fs::exists(entry.path() / "pyvenv.cfg", ignored) ||
               fs::exists(entry.path() / "conda-meta", ignored);
    return !entry.is_regular_file(ignored) || entry.file_size(ignored) > largestCopy;
}

[[noreturn]] void refuseToCopy(const fs::filesystem_error& error)
{
    if (const std::errc cause{error.code().value()};
        cause == std::errc::no_space_on_device || cause == std::errc::file_too_large)
        Cache::refuse(error.code().message());
    throw InputError("cannot copy the project into the cache folder: " + error.code().message() + ": " +
                     error.path1().string());
}

} // namespace

Mirror::Mirror(const std::string& project, const std::string& home, const std::stop_token& stop)
    : m_project(project), m_home(home)
{
    try {
        fs::remove_all(home);
        fs::create_directories(home + project);
        linkSurroundings();
        copyProject(stop);
    } catch (const fs::filesystem_error& error) {
        refuseToCopy(error);
    }
}

void Mirror::linkSurroundings()
{
    for (fs::path inner = m_project; inner.has_relative_path(); inner = inner.parent_path()) {
        std::error_code ignored;
        for (const fs::directory_entry& entry : fs::directory_iterator(inner.parent_path(), ignored))
            if (entry.path() != inner)
                fs::create_symlink(entry.path(), m_links.emplace_back(m_home + entry.path().string()), ignored);
    }
}

void Mirror::copyProject(const std::stop_token& stop)
{
    for (fs::recursive_directory_iterator entry(m_project, fs::directory_options::skip_permission_denied), end;
         entry != end && !stop.stop_requested(); ++entry) {
        const fs::path copy = m_home + entry->path().string();
        // Of a build in the source tree. It holds its real path.
        if (entry->path().filename() == "CMakeCache.txt")
            continue;
        if (entry->is_symlink()) {
            // An absolute link would lead back out of the copy.
            const fs::path target = fs::read_symlink(*entry);
            fs::create_symlink(target.is_absolute() ? fs::path(m_home + target.string()) : target,
                               m_links.emplace_back(copy));
        } else if (isLinkedNotCopied(*entry)) {
            entry.disable_recursion_pending();
            fs::create_symlink(m_linked.emplace_back(*entry), m_links.emplace_back(copy));
        } else if (entry->is_directory()) {
            fs::create_directory(copy);
        } else {
            copyFile(*entry);
        }
    }
}

void Mirror::copyFile(const fs::path& file)
{
    const fs::path copy = m_home + file.string();
    if (std::error_code unreadable; fs::copy_file(file, copy, unreadable)) {
        // make goes by these times.
        fs::last_write_time(copy, fs::last_write_time(file));
        m_copies.emplace_back(copy, fs::last_write_time(copy));
    } else if (unreadable != std::errc::permission_denied) {
        throw fs::filesystem_error("copy", file, unreadable);
    }
}

void Mirror::detach(bool fenced)
try {
    std::uintmax_t room = std::uintmax_t(1) << 30;
    for (const fs::path& real : std::exchange(m_linked, {})) {
        const fs::path link = m_home + real.string();
        std::error_code ignored;
        const bool fits = fs::is_regular_file(real, ignored) && fs::file_size(real, ignored) <= room;
        if (!fs::is_symlink(link, ignored) || (fenced && !fits && !isBuildFolder(real)))
            continue;
        fs::remove(link);
        if (fits) {
            room -= fs::file_size(real);
            copyFile(real);
        }
    }
} catch (const fs::filesystem_error& error) {
    refuseToCopy(error);
}

std::vector<std::string> Mirror::keepOnlyGenerated()
{
    std::error_code ignored;
    for (const fs::path& link : std::exchange(m_links, {}))
        if (fs::is_symlink(link, ignored))
            fs::remove(link, ignored);
    for (const auto& [copy, time] : std::exchange(m_copies, {}))
        if (fs::last_write_time(copy, ignored) == time)
            fs::remove(copy, ignored);

    std::vector<std::string> generated;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(m_home, error), end; !error && entry != end; entry.increment(error)) {
        if (!fs::is_regular_file(entry->symlink_status(ignored)))
            continue;
        const bool isProgram =
            (entry->status(ignored).permissions() & fs::perms::owner_exec) != fs::perms::none && !isCode(entry->path());
        if (isProgram || isBuildProduct(entry->path()))
            fs::remove(entry->path(), ignored);
        else
            generated.push_back(unmirrored(entry->path(), m_home));
    }
    return generated;
}

Mirror::~Mirror()
{
    keepOnlyGenerated();
}

std::string unmirrored(std::string text, const std::string& home)
{
    return replaced(std::move(text), home + "/", "/");
}

} // namespace cuatlas

#include "core/toolchain/mirror.h"

#include "core/model/input_error.h"
#include "core/model/text.h"
#include "core/toolchain/cache.h"

namespace cuatlas {
namespace {

namespace fs = std::filesystem;

/// Build scripts have no reason to change these, and they can be huge.
bool isLinkedNotCopied(const fs::directory_entry& entry)
{
    constexpr std::uintmax_t largestCopy = 8 << 20;
    std::error_code ignored;
    if (entry.is_directory(ignored))
        return entry.path().filename() == ".git" || entry.path() == Cache::folder() ||
               fs::exists(entry.path() / "CMakeCache.txt", ignored);
    return !entry.is_regular_file(ignored) || entry.file_size(ignored) > largestCopy;
}

} // namespace

Mirror::Mirror(const std::string& project, const std::string& home, const std::stop_token& stop)
    : m_project(project), m_home(home), m_folder(home + project)
{
    try {
        fs::remove_all(home);
        fs::create_directories(m_folder);
        linkSurroundings();
        copyProject(stop);
    } catch (const fs::filesystem_error& error) {
        if (const std::errc cause{error.code().value()};
            cause == std::errc::no_space_on_device || cause == std::errc::file_too_large)
            Cache::refuse(error.code().message());
        throw InputError("cannot copy the project into the cache folder: " + error.code().message() + ": " +
                         error.path1().string());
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
        if (entry->is_symlink()) {
            // An absolute link would lead back out of the copy.
            const fs::path target = fs::read_symlink(*entry);
            fs::create_symlink(target.is_absolute() ? fs::path(m_home + target.string()) : target,
                               m_links.emplace_back(copy));
        } else if (isLinkedNotCopied(*entry)) {
            entry.disable_recursion_pending();
            fs::create_symlink(*entry, m_links.emplace_back(copy));
        } else if (entry->is_directory()) {
            fs::create_directory(copy);
        } else if (std::error_code unreadable; fs::copy_file(*entry, copy, unreadable)) {
            // make goes by these times.
            fs::last_write_time(copy, entry->last_write_time());
            m_copies.emplace_back(copy, fs::last_write_time(copy));
        } else if (unreadable != std::errc::permission_denied) {
            throw fs::filesystem_error("copy", *entry, unreadable);
        }
    }
}

Mirror::~Mirror()
{
    std::error_code ignored;
    for (const fs::path& link : m_links)
        if (fs::is_symlink(link, ignored))
            fs::remove(link, ignored);
    for (const auto& [copy, time] : m_copies)
        if (fs::last_write_time(copy, ignored) == time)
            fs::remove(copy, ignored);
}

std::string unmirrored(std::string text, const std::string& home)
{
    return replaced(std::move(text), home + "/", "/");
}

} // namespace cuatlas

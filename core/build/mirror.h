#pragma once

#include <filesystem>
#include <stop_token>
#include <string>
#include <vector>

namespace cuatlas {

/// A copy of a project for its build scripts to run in, since configuring and even a dry run of make can write into
/// the source tree. The copy lies at the project's own path under `home`, with links to its surroundings, so that
/// "../common" still leads somewhere.
class Mirror {
public:
    /// Throws InputError.
    Mirror(const std::string& project, const std::string& home, const std::stop_token& stop);
    /// Calls `keepOnlyGenerated`.
    ~Mirror();
    Mirror(const Mirror&) = delete;
    Mirror& operator=(const Mirror&) = delete;

    /// Before a whole build, which may write anywhere in the project: links to large files become copies, and links to
    /// build folders go. Those to what is too large to copy stay only where writes are `fenced`. Throws InputError.
    void detach(bool fenced);

    /// Removes the copy and the build's products, and leaves the other files that the scripts generated or changed.
    /// Returns the real paths of those.
    std::vector<std::string> keepOnlyGenerated();

private:
    void linkSurroundings();
    void copyProject(const std::stop_token& stop);
    void copyFile(const std::filesystem::path& file);

    std::filesystem::path m_project;
    std::string m_home;
    /// With the time that each was made.
    std::vector<std::pair<std::filesystem::path, std::filesystem::file_time_type>> m_copies;
    std::vector<std::filesystem::path> m_links;
    /// The project's own files and folders that are linked and not copied.
    std::vector<std::filesystem::path> m_linked;
};

/// Turns the paths under a mirror's `home` back into the real ones.
std::string unmirrored(std::string text, const std::string& home);

} // namespace cuatlas

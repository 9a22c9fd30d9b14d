#pragma once

#include <map>
#include <string>

namespace cuatlas::test {

/// A new folder that is removed with this object.
class TempFolder {
public:
    TempFolder();
    ~TempFolder();
    TempFolder(const TempFolder&) = delete;
    TempFolder& operator=(const TempFolder&) = delete;

    std::string path(const std::string& name = {}) const;
    /// Creates the folders on the way, and returns the file's path.
    std::string write(const std::string& name, const std::string& contents) const;
    /// Copies a folder in as `name`, and returns its path.
    std::string copy(const std::string& folder, const std::string& name) const;

private:
    std::string m_path;
};

/// A path in a copy of tests/fixtures. In the checkout, a source would be a part of our own project.
std::string fixture(const std::string& name);
std::string contentsOf(const std::string& path);

/// Every entry under a folder with its time and contents, to show that nothing has touched it.
std::map<std::string, std::string> fingerprint(const std::string& folder);

} // namespace cuatlas::test

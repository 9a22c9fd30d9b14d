#include "support/files.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace cuatlas::test {

namespace fs = std::filesystem;

TempFolder::TempFolder() : m_path(fs::canonical(fs::temp_directory_path()) / "cuatlas-test-XXXXXX")
{
    if (mkdtemp(m_path.data()) == nullptr)
        throw std::runtime_error("cannot create " + m_path);
}

TempFolder::~TempFolder()
{
    std::error_code ignored;
    fs::remove_all(m_path, ignored);
}

std::string TempFolder::path(const std::string& name) const
{
    return name.empty() ? m_path : m_path + "/" + name;
}

std::string TempFolder::write(const std::string& name, const std::string& contents) const
{
    fs::create_directories(fs::path(path(name)).parent_path());
    std::ofstream(path(name), std::ios::binary) << contents;
    return path(name);
}

std::string TempFolder::copy(const std::string& folder, const std::string& name) const
{
    fs::create_directories(path(name));
    fs::copy(folder, path(name), fs::copy_options::recursive);
    return path(name);
}

std::string fixture(const std::string& name)
{
    static const TempFolder folder;
    static const std::string copy = folder.copy(CUATLAS_SOURCE_DIR "/tests/fixtures", "fixtures");
    return copy + "/" + name;
}

std::string contentsOf(const std::string& path)
{
    const std::ifstream file(path, std::ios::binary);
    if (!file)
        throw std::runtime_error("cannot read " + path);
    std::ostringstream contents;
    contents << file.rdbuf();
    return contents.str();
}

std::map<std::string, std::string> fingerprint(const std::string& folder)
{
    const auto timeOf = [](const fs::path& path) {
        return std::to_string(fs::last_write_time(path).time_since_epoch().count());
    };
    std::map<std::string, std::string> entries{{folder, timeOf(folder)}};
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
        const std::size_t hash = entry.is_regular_file() ? std::hash<std::string>()(contentsOf(entry.path())) : 0;
        entries[entry.path()] = timeOf(entry.path()) + " " + std::to_string(hash);
    }
    return entries;
}

} // namespace cuatlas::test

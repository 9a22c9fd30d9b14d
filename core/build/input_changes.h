#pragma once

#include "core/system/shell_words.h"

#include <chrono>
#include <optional>
#include <unordered_map>

namespace cuatlas {

/// Tells whether a compile would still read what it read earlier. It looks at each file once.
class InputChanges {
public:
    using Time = std::chrono::system_clock::time_point;

    InputChanges(std::string projectRoot, const std::string& buildFolder);

    /// When the file last changed, or its path came to lead to it. Empty where it is not there.
    const std::optional<Time>& changeOf(const std::string& file);
    /// The same for only the links and folders of a path; `Time::min()` where none is known to have changed.
    Time redirectionOf(const std::string& path);
    /// Whether each is there, and has not changed after `start`.
    bool areAsTheyWere(const Words& files, Time start);
    /// Whether a file of the project that is newer than `start` could hide one of the inputs, or answer a
    /// `__has_include` in one. No build system records that. Throws InputError.
    bool mayFindOthers(const Words& inputs, Time start);

private:
    std::optional<Time> contentsChangeOf(const std::string& file) const;
    const Words& namesTestedIn(const std::string& file);

    std::string m_root;
    /// The start and the end of CMake's last run.
    std::optional<Time> m_configureStart;
    std::optional<Time> m_configureEnd;
    std::unordered_map<std::string, std::optional<Time>> m_changes;
    std::unordered_map<std::string, Time> m_redirections;
    std::unordered_map<std::string, Words> m_testedNames;
    std::unordered_map<std::string, Words> m_filesByName;
};

} // namespace cuatlas

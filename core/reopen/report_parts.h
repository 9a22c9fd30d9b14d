#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cuatlas {

constexpr std::size_t deepestReportNesting = 128;
/// In one module, or in all that is no module. A variable takes about ten.
constexpr std::size_t mostReportValues = 20'000'000;

/// Cuts the text of a report into its modules and the rest, so that they can be parsed apart and on all cores.
class ReportParts {
public:
    /// The next piece of the text. Throws InputError past a limit.
    void add(std::string_view text);
    /// Those that are whole, and have not been taken yet.
    std::vector<std::string> takeModules() { return std::exchange(m_modules, {}); }
    /// The text so far, with an empty object for each module.
    const std::string& rest() const { return m_rest; }
    bool isCutShort() const { return m_depth > 0; }

private:
    std::size_t pastString(std::string_view text, std::size_t at);
    bool followsModulesKey() const;

    std::string m_rest;
    std::string m_module;
    std::vector<std::string> m_modules;
    std::size_t m_depth = 0;
    std::size_t m_restValues = 0;
    std::size_t m_moduleValues = 0;
    bool m_isInString = false;
    bool m_isEscaped = false;
    bool m_isInList = false;
    bool m_isInModule = false;
};

} // namespace cuatlas

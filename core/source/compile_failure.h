#pragma once

#include "core/build/project.h"
#include "core/compiler/toolkit.h"

namespace cuatlas {

/// One cause and one next step for each compile that fails. Files that fail alike get the same words.
class CompileFailures {
public:
    explicit CompileFailures(const Project& project) : m_project(project) {}

    std::string reasonFor(const CompileUnit& unit, const Toolkit& toolkit, const CodeTarget& target,
                          const std::string& output);

private:
    std::string forMissingHeader(const std::string& header, const Toolkit& toolkit);
    std::string emptySubmodule() const;

    const Project& m_project;
    std::map<std::string, std::string> m_reasonOfHeader;
};

} // namespace cuatlas

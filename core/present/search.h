#pragma once

#include "core/present/survey.h"

#include <stop_token>

namespace cuatlas {

/// A line of the list of modules, and the lines below it.
struct ListedModule {
    std::size_t module = 0;
    std::vector<std::size_t> kernels;
    bool hasKernelOver = false;
};

/// The modules and kernels of one architecture, fullest first. `search` is looked for in their names and in those of
/// their variables.
std::vector<ListedModule> listModules(const Survey& survey, std::optional<Arch> arch, const std::string& search,
                                      const std::stop_token& stop = {});

/// A module, a kernel, or a variable of either.
struct Match {
    Place place;
    Role role = Role::User;
    /// Empty unless it is a variable.
    std::string symbol;
};

/// What is called exactly `search`, or else the first whose name holds it. The module of `near` comes first, and only
/// its architecture is looked through.
std::optional<Match> bestMatch(const Survey& survey, const Place& near, const std::string& search,
                               const std::stop_token& stop = {});

/// Whatever the case of its letters.
bool matchesSearch(std::string_view name, std::string_view search);

} // namespace cuatlas

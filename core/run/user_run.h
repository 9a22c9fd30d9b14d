#pragma once

#include "core/model/snapshot.h"

#include <map>

namespace cuatlas {

/// A program that the user typed. The caller runs it, unchanged, and the CUDA driver loads our recorder into it.
class UserRun {
public:
    /// Never fails: the program then runs unwatched, and `map` says why.
    explicit UserRun(std::vector<std::string> command);
    ~UserRun();
    UserRun(const UserRun&) = delete;
    UserRun& operator=(const UserRun&) = delete;

    /// What to set in its environment.
    std::map<std::string, std::string> environment() const;

    /// Once it has ended with that status, as waitpid gives it. Throws InputError with the one reason why there is no
    /// map.
    Snapshot map(int status) const;

private:
    void prepare();

    std::vector<std::string> m_command;
    std::string m_folder;
    std::string m_fault;
};

} // namespace cuatlas

#pragma once

#include "core/system/shell_words.h"

// Whether a list of a build's commands, read without running them, is all that the build would compile.

namespace cuatlas {

/// Each of them runs a compiler itself, or a tool that neither compiles nor generates. A script under `project` is no
/// compiler, whatever its name.
bool arePlainCommands(const std::vector<ShellCommand>& commands, const std::string& project);

/// The same for shell lines, which must leave nothing for the shell to work out. A recursive make must have listed its
/// own commands.
bool isPlainListing(std::string_view listing, const std::string& directory, const std::string& project);

} // namespace cuatlas

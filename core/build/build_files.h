#pragma once

#include "core/model/snapshot.h"
#include "core/system/shell_words.h"

// What build systems write down. Everything here only reads, and throws InputError.

namespace cuatlas {

std::vector<ShellCommand> readCompileCommands(const std::string& path);

/// One command a line, as `make -nw` or `ninja -t commands` prints them.
std::vector<ShellCommand> parseCommandListing(std::string_view text, const std::string& directory);

/// Where CMake keeps the rules of each target of a build folder.
Words readCMakeTargetFolders(const std::string& buildFolder);

/// The device links and archives that CMake's Makefile generator has prepared in a build folder.
std::vector<ShellCommand> readCMakeLinkScripts(const std::string& buildFolder);

/// The compiles that it has prepared, which are those that a compile_commands.json would list.
std::vector<ShellCommand> readCMakeCompiles(const std::string& buildFolder);

/// What that generator has make run for each target, one command a line, without make's variables.
std::string readCMakeRecipes(const std::string& buildFolder);

/// The files that CMake read to generate a build folder, outside that folder and outside its own modules.
std::vector<std::string> readCMakeInputs(const std::string& buildFolder);

struct CMakeVariable {
    std::string type;
    std::string value;
    std::string help;
};

using CMakeCache = std::map<std::string, CMakeVariable>;
CMakeCache readCMakeCache(const std::string& buildFolder);

/// The project's own, without CMake's and those that a search has filled in.
std::vector<ProjectOption> readCMakeOptions(const std::string& buildFolder);

/// These three give nothing for a folder that is not Meson's.
std::string readMesonSourceFolder(const std::string& buildFolder);
std::vector<ProjectOption> readMesonOptions(const std::string& buildFolder);
/// The arguments of `meson setup` that repeat what the user chose there.
Words readMesonSettings(const std::string& buildFolder);

/// The variables that a Makefile gives a default, or tests and leaves to the user.
std::vector<ProjectOption> parseMakeOptions(std::string_view makefile);

/// The names that `cmake --list-presets` prints.
std::vector<std::string> parsePresetListing(std::string_view text);

} // namespace cuatlas

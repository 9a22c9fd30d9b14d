#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace cuatlas {

using Words = std::vector<std::string>;

using Environment = std::map<std::string, std::string>;

Words operator+(Words first, const Words& second);

struct ShellCommand {
    std::string directory;
    Words words;
    // Only a command that was seen to start has the rest.
    /// The variables that matter to a compiler.
    std::optional<Environment> environment;
    /// Their texts by absolute path, since a build may delete them.
    std::map<std::string, std::string> responseFiles;
    std::string traceId;
};

/// The simple commands of a POSIX shell line, unquoted, each with the directory that `cd` has led to.
/// Redirections are left out, and nothing is expanded or run.
std::vector<ShellCommand> splitShellLine(std::string_view line, const std::string& directory);

/// The words of a response file or of a line of flags, where no operator has a meaning.
Words splitWords(std::string_view text);

/// Whether it belongs to the system or to a toolkit, which nobody edits.
bool isSystemPath(std::string_view path);

/// `path` made absolute against `directory`, without "." and "..".
std::string resolvedPath(const std::string& directory, const std::string& path);

} // namespace cuatlas

#pragma once

#include "core/model/snapshot.h"

// Enough of C++'s lexical rules to find a name in a source file.

namespace cuatlas {

/// The user's files that the snapshot was compiled from.
std::vector<std::string> sourcesOf(const Snapshot& snapshot);

/// Those, and the C and C++ files in the folders among `inputs`, which can name a variable too.
std::vector<std::string> withHostSources(const std::vector<std::string>& sources,
                                         const std::vector<std::string>& inputs);

/// What each #define stands for, as a statement of its own.
std::string macroBodiesOf(std::string_view text);

/// The text at the same length, with comments, strings and preprocessor lines blanked.
std::string codeOf(const std::string& text);

bool isWordCharacter(char character);
std::size_t findWord(std::string_view text, std::string_view word, std::size_t from = 0);
/// Where the statement that holds `at` begins.
std::size_t statementStart(std::string_view code, std::size_t at);

/// Whether the name after `lead` can mean this variable, as far as a "scope::" or a "." before it tells.
bool canMean(std::string_view lead, const Allocation& variable);

} // namespace cuatlas

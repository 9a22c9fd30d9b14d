#pragma once

#include "core/model/snapshot.h"

// Enough of C++'s lexical rules to find a name in a source file.

namespace cuatlas {

/// The user's files that the snapshot was compiled from.
std::vector<std::string> sourcesOf(const Snapshot& snapshot);

/// The text at the same length, with comments, strings and preprocessor lines blanked.
std::string codeOf(const std::string& text);

bool isWordCharacter(char character);
std::size_t findWord(std::string_view text, std::string_view word, std::size_t from = 0);
/// Where the statement that holds `at` begins.
std::size_t statementStart(std::string_view code, std::size_t at);

} // namespace cuatlas

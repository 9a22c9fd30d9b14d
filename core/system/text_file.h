#pragma once

#include <string>

namespace cuatlas {

/// A text file as UTF-8, without its byte order mark. Throws InputError.
std::string readTextFile(const std::string& path);

/// The same for bytes that came from elsewhere.
std::string decodedText(const std::string& bytes);

/// Empty where the file does not exist.
std::string contentsIfAny(const std::string& path);

} // namespace cuatlas

#pragma once

#include <string>

namespace cuatlas {

/// Of a file's path and contents, or the path itself where there is no such file. The process remembers it until the
/// file changes, so that an edit does not have every header read again. Thread-safe.
std::string hashOfFile(const std::string& path);

} // namespace cuatlas

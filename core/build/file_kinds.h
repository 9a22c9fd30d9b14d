#pragma once

#include <string>

// What a file is to a build, by its name.

namespace cuatlas {

/// An object, a library, or a build's own bookkeeping.
bool isBuildProduct(const std::string& path);
/// An object or a bare piece of device code.
bool isObjectFile(const std::string& path);
/// C, C++ or CUDA: a source or a header.
bool isCode(const std::string& path);
/// A source that a wrapper or `-x cu` may have compiled as CUDA.
bool isCxxSource(const std::string& path);
/// A Makefile, a CMake file, or the like.
bool isBuildScript(const std::string& path);

/// By its first bytes.
bool isElfFile(const std::string& path);

/// A folder that CMake or Meson has configured.
bool isBuildFolder(const std::string& folder);

/// Whether `path` is `folder`, or lies under it.
bool isWithin(std::string_view path, std::string_view folder);

} // namespace cuatlas

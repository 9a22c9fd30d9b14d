#pragma once

#include <functional>
#include <iosfwd>
#include <string>

namespace cuatlas {

/// Has `write` fill the file at `path`, or standard output where that is empty or "-". Throws SaveError where that
/// fails, and an earlier file is then still whole.
void writeOutput(const std::string& path, const std::function<void(std::ostream&)>& write);

} // namespace cuatlas

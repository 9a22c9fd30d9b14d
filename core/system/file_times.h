#pragma once

#include <chrono>
#include <string>

namespace cuatlas {

/// A time that parts earlier changes of files from later ones. File times come from a clock that lags by up to a timer
/// tick, so this waits for that clock, some milliseconds.
std::chrono::system_clock::time_point markFileTime();

/// Whether a file's contents or attributes changed after that time.
bool changedSince(const std::string& path, std::chrono::system_clock::time_point time);

} // namespace cuatlas

#pragma once

#include "core/model/snapshot.h"

#include <functional>
#include <stop_token>

namespace cuatlas {

struct SavedRun {
    /// The saved report, in our cache.
    std::string path;
    /// How the program failed; empty where it did not.
    std::string failure;
};

/// Runs a program that the user typed, with no input, and passes its output on as it comes. A stop interrupts it as
/// Ctrl+C would, and still gives the map so far. Throws InputError with the reason why there is no map.
SavedRun runAndSave(const std::vector<std::string>& command, const std::string& directory,
                    const std::function<void(const std::string&)>& output, const std::stop_token& stop);

/// Whether `runAndSave` wrote it.
bool isSavedRun(const std::string& path);

} // namespace cuatlas

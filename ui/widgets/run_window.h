#pragma once

#include "core/pipeline/analyze.h"

namespace cuatlas {

struct WindowOptions {
    bool openExample = false;
    /// Paths, which may be empty.
    std::string baseline;
    std::string budgetFile;
    /// Closes the window.
    std::stop_token stop;
    /// Gets the exit status once all is saved, before the window's jobs are waited for.
    std::function<void(int)> closed;
};

/// Makes the QApplication, shows the window and returns the exit status. The request's paths count as trusted.
int runWindow(int& argc, char** argv, const Request& request, const WindowOptions& options);

} // namespace cuatlas

#pragma once

#include <functional>
#include <iosfwd>
#include <stdexcept>
#include <stop_token>

namespace cuatlas {

class ExportStopped : public std::runtime_error {
public:
    ExportStopped() : std::runtime_error("interrupted") {}
};

void throwIfStopped(const std::stop_token& stop);

/// Passes on to `out` what `write` puts out. Once a stop is requested, it ends `write` with ExportStopped.
void writeUntilStopped(std::ostream& out, const std::stop_token& stop, const std::function<void(std::ostream&)>& write);

} // namespace cuatlas

#pragma once

#include "core/base/parallel.h"

#include <functional>
#include <string>
#include <vector>

namespace cuatlas::benchmark {

struct Cost {
    double seconds = 0;
    /// User and system time, on all cores.
    double cpuSeconds = 0;
    /// The peak of resident memory, mapped files included.
    double megabytes = 0;
};

/// Runs `work` in a child process on the first `cores` of the usable ones. Throws where that fails.
Cost costOf(const std::function<void()>& work, std::size_t cores);
/// The same for a command, whose output goes to /dev/null.
Cost costOf(const std::vector<std::string>& command, std::size_t cores);

/// Of each figure apart.
Cost medianOf(std::vector<Cost> costs);

/// The medians of two measurements that take turns, so that a busy moment hits them alike.
std::pair<Cost, Cost> inTurns(int rounds, const std::function<Cost()>& first, const std::function<Cost()>& second);

} // namespace cuatlas::benchmark

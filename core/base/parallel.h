#pragma once

#include <cstddef>
#include <functional>

namespace cuatlas {

/// Those that this process may run on.
std::size_t usableCores();

/// Calls `work` for each index below `count`, lowest first, on all cores. What it throws is thrown on.
void forEachInParallel(std::size_t count, const std::function<void(std::size_t)>& work);

} // namespace cuatlas

#pragma once

#include "core/pipeline/analyze.h"

namespace cuatlas {

/// Reports now and after each change to the inputs, until it is interrupted. What changed goes to standard error.
/// While a file does not compile, its errors are printed and the last report stands.
int watch(Request request, const std::function<void(const Snapshot&)>& report);

} // namespace cuatlas

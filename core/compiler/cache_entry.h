#pragma once

#include "core/compiler/cache.h"

namespace cuatlas {

std::string encodeEntry(const StepResult& result);
/// Empty for bytes that are damaged, cut short or no entry at all.
std::optional<StepResult> decodeEntry(std::string_view bytes);

} // namespace cuatlas

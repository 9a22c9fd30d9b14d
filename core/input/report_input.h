#pragma once

#include "core/input/binary_input.h"

// Saved JSON reports as inputs. Both throw InputError.

namespace cuatlas {

Snapshot mapReportFile(Job& job, const InputFile& file);
/// `path` is empty for text that is in no file.
Snapshot mapReportText(Job& job, const std::string& name, const std::string& path, const std::string& text);

} // namespace cuatlas

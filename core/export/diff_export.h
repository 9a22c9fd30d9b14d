#pragma once

#include "core/diff/diff.h"
#include "core/export/export.h"

namespace cuatlas {

/// Of the options it takes the format, `all`, `stop` and the picture's. It throws as `writeExport` does.
void writeDiffExport(std::ostream& out, const Diff& diff, const ExportOptions& options);

} // namespace cuatlas

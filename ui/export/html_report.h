#pragma once

#include "ui/export/export.h"

namespace cuatlas {

/// The snapshot has a module.
void writeHtmlReport(std::ostream& out, const SnapshotPtr& snapshot, const ExportOptions& options);

} // namespace cuatlas

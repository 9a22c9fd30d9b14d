#pragma once

#include "core/model/snapshot.h"
#include "ui/export/markup.h"

namespace cuatlas {

/// The probe's charts and figures, and the driver's word on each module. Nothing where there is no probe.
Html deviceHtml(const Snapshot& snapshot);

} // namespace cuatlas

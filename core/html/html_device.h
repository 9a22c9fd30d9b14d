#pragma once

#include "core/html/markup.h"
#include "core/model/snapshot.h"

namespace cuatlas {

/// The probe's charts and figures, and the driver's word on each module. Nothing where there is no probe.
Html deviceHtml(const Snapshot& snapshot);

} // namespace cuatlas

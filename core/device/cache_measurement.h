#pragma once

#include "core/device/chaser.h"
#include "core/model/probe.h"

namespace cuatlas {

/// Takes all the curves. Each experiment is aimed by what the ones before it showed.
CacheCurves measureCache(Chaser& chaser);

} // namespace cuatlas

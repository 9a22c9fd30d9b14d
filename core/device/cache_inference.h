#pragma once

#include "core/model/probe.h"

namespace cuatlas {

/// All that the curves support, and no more.
CacheShape inferCache(const CacheCurves& curves);

} // namespace cuatlas

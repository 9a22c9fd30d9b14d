#pragma once

#include "core/model/probe.h"

#include <nlohmann/json.hpp>

// Parts of the probe file that the JSON report repeats.

namespace cuatlas {

NLOHMANN_JSON_SERIALIZE_ENUM(LoadStatus, {{LoadStatus::Refused, "refused"},
                                          {LoadStatus::Loaded, "loaded"},
                                          {LoadStatus::OtherArchitecture, "other-architecture"},
                                          {LoadStatus::DriverTooOld, "driver-too-old"},
                                          {LoadStatus::TooLittleMemory, "too-little-memory"},
                                          {LoadStatus::Unlinked, "unlinked"}})

nlohmann::ordered_json limitsJson(const DeviceLimits& limits);
nlohmann::ordered_json cacheJson(const CacheShape& cache);
nlohmann::ordered_json curvesJson(const CacheCurves& curves);

/// The reverse. They throw ProbeError, or an exception of nlohmann's.
DeviceLimits limitsFrom(const nlohmann::ordered_json& json);
CacheShape cacheFrom(const nlohmann::ordered_json& json);
CacheCurves curvesFrom(const nlohmann::ordered_json& json);

} // namespace cuatlas

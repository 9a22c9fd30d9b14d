#pragma once

#include "core/present/survey.h"

namespace cuatlas {

/// Every map of every place, as the `Report` of resources/html/script/types.d.ts. `marks` qualify each verdict.
/// Throws where `stop` is requested.
std::string reportData(const Survey& survey, const std::vector<std::string>& marks, const std::stop_token& stop);

} // namespace cuatlas

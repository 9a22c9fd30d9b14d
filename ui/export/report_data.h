#pragma once

#include "core/present/survey.h"

#include <QStringList>

namespace cuatlas {

/// Every map of every place, as the `Report` of resources/html/script/types.d.ts. `marks` qualify each verdict.
/// Throws where `stop` is requested.
std::string reportData(const Survey& survey, const QStringList& marks, const std::stop_token& stop);

} // namespace cuatlas

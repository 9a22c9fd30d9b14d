#pragma once

#include "core/model/module.h"

namespace cuatlas {

/// What an edit did to a region: "+4,096 B: lut". Empty where nothing grew or shrank.
std::string describeChange(const Region& before, const Region& after);

} // namespace cuatlas

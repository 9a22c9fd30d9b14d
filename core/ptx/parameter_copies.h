#pragma once

#include "core/model/module.h"

namespace cuatlas {

/// Marks the large parameters that a kernel's PTX copies to its stack, as it does with one that is written to.
void addParameterCopies(Module& module, std::string_view ptx);

} // namespace cuatlas

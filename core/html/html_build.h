#pragma once

#include "core/html/markup.h"
#include "core/model/snapshot.h"

namespace cuatlas {

/// The toolkit, the architectures and the compiler's flags.
Html buildHtml(const Snapshot& snapshot);

} // namespace cuatlas

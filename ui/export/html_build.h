#pragma once

#include "core/model/snapshot.h"
#include "ui/export/markup.h"

namespace cuatlas {

/// The toolkit, the architectures and the compiler's flags.
Html buildHtml(const Snapshot& snapshot);

} // namespace cuatlas

#pragma once

#include <QStringList>

namespace cuatlas {

/// `cuatlas what-if`. Returns the exit status.
int runWhatIf(int& argc, char** argv, const QStringList& words);

} // namespace cuatlas

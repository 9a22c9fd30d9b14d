#pragma once

#include <QStringList>

namespace cuatlas {

/// `cuatlas compare`. Returns the exit status.
int runCompare(int& argc, char** argv, const QStringList& words);

} // namespace cuatlas

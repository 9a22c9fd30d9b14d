#pragma once

#include <QStringList>

namespace cuatlas {

/// `cuatlas try`. Returns the exit status.
int runTry(int& argc, char** argv, const QStringList& words);

} // namespace cuatlas

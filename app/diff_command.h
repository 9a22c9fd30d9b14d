#pragma once

#include <QStringList>

namespace cuatlas {

/// `cuatlas diff`. Returns the exit status, or throws CommandError.
int runDiff(int& argc, char** argv, const QStringList& words);

} // namespace cuatlas

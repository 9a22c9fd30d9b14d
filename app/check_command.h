#pragma once

#include <QStringList>

namespace cuatlas {

/// `cuatlas check`. Returns the exit status, or throws CommandError.
int runCheck(int& argc, char** argv, const QStringList& words);

} // namespace cuatlas

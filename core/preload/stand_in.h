#pragma once

#include "invocation.h"

namespace cuatlas::preload {

/// For a compiler in a build of our copy, which is run only to learn its commands. It ends the process with success,
/// so that the build goes on to its other commands, unless the compiler must really run. Where it `handlesCuda`, it
/// compiles or links device code.
void standIn(const Invocation& compiler, bool handlesCuda);

} // namespace cuatlas::preload

#include "core/pipeline/shutdown.h"

#include "core/compiler/process.h"

namespace cuatlas {

void stopAllTools()
{
    stopAllProcesses();
}

} // namespace cuatlas

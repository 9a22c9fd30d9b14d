#include "core/pipeline/shutdown.h"

#include "core/toolchain/process.h"

namespace cuatlas {

void stopAllTools()
{
    stopAllProcesses();
}

} // namespace cuatlas

#include "core/recorder/cuda_api.h"

#include <dlfcn.h>

namespace cuatlas::recorder {

void* driverSymbol(const char* name)
{
    static void* const library = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    return library != nullptr ? dlsym(library, name) : nullptr;
}

const Driver& driver()
{
    static const Driver functions;
    return functions;
}

} // namespace cuatlas::recorder

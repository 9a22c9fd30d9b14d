#include "core/device/kernel_images.h"

#include "core/base/embed.h"

#ifdef CUATLAS_KERNEL_DIR
CUATLAS_EMBED(cuatlasFatbin, CUATLAS_KERNEL_DIR "/kernels.fatbin");
CUATLAS_EMBED(cuatlasPtx, CUATLAS_KERNEL_DIR "/kernels.ptx");
#endif

namespace cuatlas {

#ifdef CUATLAS_KERNEL_DIR

std::string_view kernelFatbin()
{
    return {cuatlasFatbin, cuatlasFatbinEnd};
}

std::string portableKernelPtx()
{
    // A driver refuses PTX whose header is newer than itself, however old its instructions are.
    const std::string_view ptx(cuatlasPtx, cuatlasPtxEnd);
    return ".version 7.0\n.target sm_50\n" + std::string(ptx.substr(ptx.find(".address_size")));
}

#else

std::string_view kernelFatbin()
{
    return {};
}

std::string portableKernelPtx()
{
    return {};
}

#endif

} // namespace cuatlas

#include "core/compiler/preload_image.h"

#include "core/base/embed.h"

CUATLAS_EMBED(cuatlasPreload, CUATLAS_GUEST_FILE);

namespace cuatlas {

std::string_view preloadImage()
{
    return {cuatlasPreload, cuatlasPreloadEnd};
}

} // namespace cuatlas

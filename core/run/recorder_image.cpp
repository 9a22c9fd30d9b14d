#include "core/run/recorder_image.h"

#include "core/base/embed.h"

CUATLAS_EMBED(cuatlasRecorder, CUATLAS_GUEST_FILE);

namespace cuatlas {

std::string_view recorderImage()
{
    return {cuatlasRecorder, cuatlasRecorderEnd};
}

} // namespace cuatlas

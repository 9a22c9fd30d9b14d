#include "core/export/picture_options.h"

#include <fmt/core.h>

#include <cmath>
#include <stdexcept>

namespace cuatlas {

void checkPicture(const PictureOptions& options)
{
    if (options.size.width() < smallestPicture.width() || options.size.height() < smallestPicture.height())
        throw std::runtime_error(
            fmt::format("a picture's size must be at least {}x{}", smallestPicture.width(), smallestPicture.height()));
    if (std::isnan(options.scale) || options.scale < 0.25 || options.scale > 8)
        throw std::runtime_error("a picture's scale must be between 0.25 and 8");
    if (std::max(options.size.width(), options.size.height()) * std::max(options.scale, 1.0) > longestPictureSide)
        throw std::runtime_error(fmt::format("a picture's side can be at most {} pixels", longestPictureSide));
}

} // namespace cuatlas

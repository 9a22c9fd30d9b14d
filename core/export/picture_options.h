#pragma once

#include <QSize>

namespace cuatlas {

constexpr QSize smallestPicture(480, 320);
constexpr int longestPictureSide = 16384;

struct PictureOptions {
    QSize size{1280, 800};
    /// Pixels for each unit of `size`.
    qreal scale = 1;
    bool dark = false;
};

/// Throws std::runtime_error, with the reason, where no such picture can be made.
void checkPicture(const PictureOptions& options);

} // namespace cuatlas

#pragma once

#include "core/analysis/findings/findings.h"
#include "core/analysis/headroom.h"

#include <QIcon>

class QWidget;

// The signs before a list's entries. Each is painted once: Qt caches what it derives from an icon by the pixmap's
// identity, so new ones on every live update would fill that cache.

namespace cuatlas {

constexpr int signIconSide = 16;

QIcon iconOf(Fit fit, const QWidget& widget);
QIcon iconOf(Severity severity, const QWidget& widget);

} // namespace cuatlas

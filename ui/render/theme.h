#pragma once

#include "core/analysis/headroom.h"
#include "core/present/palette.h"

#include <QColor>

namespace cuatlas {

/// A `Palette` for Qt to paint with.
struct Theme {
    bool isDark = false;
    QColor window;

    QColor surface;

    QColor sunken;
    QColor border;
    QColor text;
    QColor muted;
    QColor accent;
    QColor fits;
    QColor nearlyFull;
    QColor over;

    static const Theme& light();
    static const Theme& dark();
    /// The one that suits the application's palette.
    static const Theme& current();

    const Palette& palette() const { return isDark ? Palette::dark() : Palette::light(); }
    QColor colorOf(Category category) const { return palette().colorOf(category); }
    QColor colorOf(Fit fit) const;
};

QColor inkOn(const QColor& fill);
QColor mixed(const QColor& from, const QColor& to, float share);

} // namespace cuatlas

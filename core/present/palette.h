#pragma once

#include "core/treemap/diff_map.h"

namespace cuatlas {

/// 0xRRGGBB.
using Rgb = std::uint32_t;

/// Every colour of the window, its pictures and the HTML page. Hues stay apart for colour-blind eyes, and what must
/// never be missed (padding, unknown bytes, overflow) has a pattern as well.
struct Palette {
    bool isDark = false;
    Rgb window = 0;
    /// Behind maps, lists and tables.
    Rgb surface = 0;
    /// Behind groups and gauges.
    Rgb sunken = 0;
    Rgb border = 0;
    Rgb text = 0;
    Rgb muted = 0;
    Rgb accent = 0;
    Rgb fits = 0;
    Rgb nearlyFull = 0;
    Rgb over = 0;

    static const Palette& light();
    static const Palette& dark();

    Rgb colorOf(Category category) const;
    Rgb colorOf(Change change) const;
};

/// Black or white, whichever reads better on `fill`.
Rgb inkFor(Rgb fill);

} // namespace cuatlas

#pragma once

#include "core/model/probe.h"

#include <cmath>

// What a probe's charts show, in the window and on a page.

namespace cuatlas {

struct Plot {
    std::string title;
    std::string xTitle;
    /// What x counts, for the tooltip.
    std::string unit;
    bool logarithmic = false;
    std::pair<double, double> range;
    std::map<std::uint32_t, std::string> ticks;
    CurveSet curves;
    /// Words for the points of the constant curve at these x.
    std::map<std::uint32_t, std::string> marks;

    double xOf(double value) const { return logarithmic ? std::log2(value) : value; }
    /// "constant, 2,048 bytes: 28.0 cycles (27.9 to 28.4)".
    std::string describe(const std::string& curve, const CurvePoint& point) const;
};

Plot latencyPlot(const CacheCurves& curves, const CacheShape& cache);
Plot divergencePlot(const CacheCurves& curves);

} // namespace cuatlas

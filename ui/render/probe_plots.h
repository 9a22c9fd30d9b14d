#pragma once

#include "core/model/probe.h"

#include <QString>

#include <cmath>

// What a probe's charts show, in the window and on a page.

namespace cuatlas {

struct Plot {
    QString title;
    QString xTitle;
    /// What x counts, for the tooltip.
    QString unit;
    bool logarithmic = false;
    std::pair<double, double> range;
    std::map<std::uint32_t, QString> ticks;
    CurveSet curves;
    /// Words for the points of the constant curve at these x.
    std::map<std::uint32_t, QString> marks;

    double xOf(double value) const { return logarithmic ? std::log2(value) : value; }
    /// "constant, 2,048 bytes: 28.0 cycles (27.9 to 28.4)".
    QString describe(const QString& curve, const CurvePoint& point) const;
};

Plot latencyPlot(const CacheCurves& curves, const CacheShape& cache);
Plot divergencePlot(const CacheCurves& curves);

} // namespace cuatlas

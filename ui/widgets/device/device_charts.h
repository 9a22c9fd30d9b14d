#pragma once

#include "core/model/probe.h"

class QChartView;

namespace cuatlas {

/// Cycles a read against the working set, with each level of the constant cache marked.
QChartView* latencyChart(const CacheCurves& curves, const CacheShape& cache);

/// Cycles a read against the number of different addresses in a warp.
QChartView* divergenceChart(const CacheCurves& curves);

} // namespace cuatlas

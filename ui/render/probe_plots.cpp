#include "ui/render/probe_plots.h"

#include "core/base/text.h"
#include "ui/render/drawing.h"

namespace cuatlas {

QString Plot::describe(const QString& curve, const CurvePoint& point) const
{
    return QString("%1, %2 %3: %4 cycles (%5 to %6)")
        .arg(curve, qs(grouped(point.x)), unit)
        .arg(point.timing.cycles, 0, 'f', 1)
        .arg(point.timing.low, 0, 'f', 1)
        .arg(point.timing.high, 0, 'f', 1);
}

Plot latencyPlot(const CacheCurves& curves, const CacheShape& cache)
{
    Plot plot{.title = "Latency against working set",
              .xTitle = "working set",
              .unit = "bytes",
              .logarithmic = true,
              .range = {128, constantBankLimit},
              .ticks = {{256, "256 B"}, {1024, "1 KB"}, {4096, "4 KB"}, {16384, "16 KB"}, {65536, "64 KB"}},
              .curves = curves.latency};
    for (std::size_t i = 0; i < cache.levels.size(); ++i) {
        const CacheLevel& level = cache.levels[i];
        const QString name = QString("Level %1: ").arg(i + 1);
        if (level.holdsAll)
            plot.marks[constantBankLimit] = name + "the whole bank";
        else if (level.size)
            plot.marks[*level.size] = name + shortBytes(*level.size);
    }
    return plot;
}

Plot divergencePlot(const CacheCurves& curves)
{
    return {.title = "Cost of divergence",
            .xTitle = "different addresses in a warp",
            .unit = "addresses",
            .range = {0, 32},
            .ticks = {{1, "1"}, {8, "8"}, {16, "16"}, {24, "24"}, {32, "32"}},
            .curves = curves.divergence};
}

} // namespace cuatlas

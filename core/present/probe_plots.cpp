#include "core/present/probe_plots.h"

#include "core/base/text.h"
#include "core/present/probe_words.h"

#include <fmt/core.h>

namespace cuatlas {

std::string Plot::describe(const std::string& curve, const CurvePoint& point) const
{
    return fmt::format("{}, {} {}: {}", curve, grouped(point.x), unit, timingText(point.timing));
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
        const std::string name = fmt::format("Level {}: ", i + 1);
        if (level.holdsAll)
            plot.marks[constantBankLimit] = name + "the whole bank";
        else if (level.size)
            plot.marks[*level.size] = name + grouped(*level.size) + " B";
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

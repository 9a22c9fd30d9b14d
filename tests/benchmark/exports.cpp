// How the CPU time and the peak memory of each export grow with ten times the symbols or kernels.

#include "benchmark/large_maps.h"
#include "benchmark/measure.h"
#include "core/export/export.h"
#include "core/system/save_file.h"
#include "core/treemap/map_choice.h"
#include "ui/render/painted_pictures.h"

#include <QGuiApplication>

#include <array>

using namespace cuatlas;
using namespace cuatlas::benchmark;

namespace {

struct Subject {
    std::string_view name;
    std::size_t count = 0;
    Snapshot (*make)(std::size_t);
    /// The map that grows with it.
    std::string_view view;
};

Cost costOfExport(const Subject& subject, std::size_t count, ExportOptions options)
{
    options.map = mapNamed(subject.view, {});
    return costOf(
        [&] {
            int argc = 1;
            std::string name = "benchmark";
            char* argv = name.data();
            const auto fonts = isPicture(options.format) ? std::make_unique<QGuiApplication>(argc, &argv) : nullptr;
            const auto snapshot = std::make_shared<const Snapshot>(subject.make(count));
            options.pictures = &paintedPictures;
            saveFile("/dev/null", [&](std::ostream& out) { writeExport(out, snapshot, options); });
        },
        1);
}

} // namespace

int main()
{
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("QT_LOGGING_RULES", "default.warning=false");
    const std::array subjects{
        Subject{"arrays in one module", 10'000, [](std::size_t count) { return moduleOfArrays(count); }, "global"},
        Subject{"kernels, 50 to a module", 4'000, [](std::size_t count) { return libraryOfKernels(count); }, "code"},
        Subject{"kernels in one module", 4'000, [](std::size_t count) { return libraryOfKernels(count, count); },
                "shared"}};
    for (const Subject& subject : subjects) {
        fmt::print("{} and {} {}: CPU seconds, and peak MB. Each ratio should be at most 12.\n", subject.count,
                   10 * subject.count, subject.name);
        const auto measure = [&](std::string_view name, const ExportOptions& options) {
            const auto [small, large] = inTurns(
                3, [&] { return costOfExport(subject, subject.count, options); },
                [&] { return costOfExport(subject, 10 * subject.count, options); });
            fmt::print("  {:<10}{:7.3f}{:7.3f}{:6.1f}x {:7.0f}{:6.0f}{:6.1f}x\n", name, small.cpuSeconds,
                       large.cpuSeconds, large.cpuSeconds / small.cpuSeconds, small.megabytes, large.megabytes,
                       large.megabytes / small.megabytes);
            std::fflush(stdout);
        };
        for (const FormatNames& names : formats)
            measure(names.name, {.format = names.format, .all = names.format != Format::Html});
        measure("summary", {.format = Format::Png, .summary = true});
    }
}

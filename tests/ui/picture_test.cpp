#include "core/export/export.h"
#include "core/system/save_file.h"
#include "support/files.h"
#include "ui/driver.h"
#include "ui/render/drawing.h"
#include "ui/render/painted_pictures.h"

#include <QDir>

#include <csignal>

#include <sys/resource.h>

namespace cuatlas::test {
namespace {

/// The share of a band of the image, from `top` to `bottom`, that has this colour.
double shareOf(const QImage& image, const QColor& color, int top, int bottom)
{
    int count = 0;
    for (int y = top; y < bottom; ++y)
        for (int x = 0; x < image.width(); ++x)
            count += int(image.pixel(x, y) == color.rgb());
    return double(count) / (image.width() * (bottom - top));
}

} // namespace

TEST_CASE("a picture draws an overflow in its treemap and its strip, even of one byte", "[picture]")
{
    const QColor over = Theme::light().over;
    const QImage full = exportImage(sampleSnapshot(40944), {});
    const QImage past = exportImage(sampleSnapshot(40945), {});
    for (const auto& [top, bottom] : {std::pair(200, 680), std::pair(705, 730)}) {
        CHECK(shareOf(full, over, top, bottom) == 0);
        CHECK(shareOf(past, over, top, bottom) > 0);
    }
}

TEST_CASE("a picture has the size and scale that were asked for", "[picture]")
{
    const auto sized = [](QSize size, qreal scale) {
        return exportImage(sampleSnapshot(), {.picture = {size, scale}, .summary = true}).size();
    };
    CHECK(sized({640, 400}, 1.5) == QSize(960, 600));
    CHECK(sized(smallestPicture, 1) == smallestPicture);
    CHECK_THROWS_WITH(sized({479, 320}, 1), mentions("at least 480x320"));
    CHECK_THROWS_WITH(sized({9000, 400}, 2), mentions("at most 16384"));
}

TEST_CASE("a failed export says why and leaves the earlier file whole", "[picture]")
{
    const TempFolder folder;
    const auto snapshot = std::make_shared<const Snapshot>(sampleSnapshot());
    const auto format = Format(GENERATE(range(0, int(formats.size()))));
    const auto failure = [&](const std::string& path) -> std::string {
        try {
            saveFile(path, [&](std::ostream& out) {
                writeExport(out, snapshot, {.format = format, .pictures = &paintedPictures});
            });
            return {};
        } catch (const SaveError& error) {
            return error.what();
        }
    };
    CHECK_THAT(failure(folder.path("gone/map")), mentions("gone/map"));
    CHECK_THAT(failure("/dev/full"), mentions("No space left"));

    // A limit on file size fails a write half way, as a full disk does.
    const std::string path = folder.write("map.png", "earlier");
    rlimit usual{};
    REQUIRE(getrlimit(RLIMIT_FSIZE, &usual) == 0);
    const rlimit tight{100, usual.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &tight);
    const std::string error = failure(path);
    setrlimit(RLIMIT_FSIZE, &usual);
    std::signal(SIGXFSZ, handler);
    CHECK_THAT(error, mentions(path) && mentions("too large"));
    CHECK(QDir(qs(folder.path())).entryList(QDir::Files | QDir::Hidden) == QStringList{"map.png"});
    CHECK(contentsOf(path) == "earlier");
}

} // namespace cuatlas::test

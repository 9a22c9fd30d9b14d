#include "ui/driver.h"

#include "support/files.h"
#include "ui/render/diff_tiles.h"
#include "ui/state/baseline.h"
#include "ui/state/budgets.h"
#include "ui/widgets/diff/diff_treemap.h"
#include "ui/widgets/frame/header.h"

#include <QtWidgets>

#include <filesystem>

using namespace cuatlas;
using namespace cuatlas::test;

namespace {

bool verdictComesToSay(Driver& driver, const std::string& words)
{
    return eventually([&] { return driver.verdict().find(words) != std::string::npos; });
}

bool diffComesToSay(Driver& driver, const QString& words)
{
    const auto& summary = driver.find<QLabel>("Diff summary");
    return eventually([&] { return summary.text().startsWith(words); });
}

} // namespace

TEST_CASE("a pinned baseline shows what each later build changes")
{
    const TempFolder folder;
    FakePipeline fake(sampleSnapshot(20000));
    Driver driver(fake.pipeline());
    driver.drop({folder.write("app", "1")});
    driver.waitUntilIdle();
    driver.clickTab("Pages", "Diff");
    driver.click("Pin as Baseline");
    REQUIRE(diffComesToSay(driver, "No difference"));

    fake.answerWith(sampleSnapshot(24096));
    folder.write("app", "22");
    REQUIRE(diffComesToSay(driver, "Headroom fell by 4,096 bytes"));
    CHECK(verdictComesToSay(driver, "+4,096 B since the baseline"));

    auto& treemap = driver.find<DiffTreemap>();
    const QRectF tile = toQRect(treemap.tiles().back().rect);
    CHECK(treemap.grab().toImage().pixelColor(tile.center().toPoint()) == colorOf(Change::Grew, Theme::current()));
    QTest::mouseClick(&treemap, Qt::LeftButton, {}, tile.center().toPoint());
    auto& table = driver.find<QTreeWidget>("Changes");
    REQUIRE(table.currentItem() != nullptr);
    CHECK(table.currentItem()->text(5).endsWith("app (sm_80, sm_90)"));
    driver.trigger("Export…");
    CHECK(driver.find<QFileDialog>().windowTitle() == "Export Diff");
    driver.find<QFileDialog>().reject();
    QTest::keyClick(&table, Qt::Key_Return);
    driver.waitUntilIdle();
    CHECK(driver.selectedName() == "optics::gain");

    driver.trigger("Export Diff…");
    driver.chooseFile(folder.path("diff.md"));
    REQUIRE(eventually([&] { return std::filesystem::exists(folder.path("diff.md")); }));
    CHECK_THAT(contentsOf(folder.path("diff.md")), mentions("Headroom fell by 4,096 bytes"));
    driver.trigger("Unpin");
    CHECK_THAT(driver.verdict(), !mentions("baseline"));
}

TEST_CASE("a saved report opens in the window, with its probe, and as a baseline")
{
    Driver driver({analyze, runsBuildScripts, installedToolkits});
    driver.drop({fixture("reports/format-1-probe.json")});
    driver.waitUntilIdle();
    CHECK_THAT(driver.verdict(), mentions("53,472 of 65,536 bytes free") && mentions("confirmed by the driver"));
    driver.clickTab("Pages", "Device");
    CHECK(std::ranges::any_of(driver.window().findChildren<QLabel*>(), [](const QLabel* label) {
        return label->isVisible() && label->text().contains("The driver confirms 1 of 1 module");
    }));

    driver.trigger("Open Baseline…");
    driver.chooseFile(fixture("binaries/host-only.o"));
    REQUIRE(eventually([&] { return !driver.message().empty(); }));
    CHECK_THAT(driver.message(), mentions("The baseline host-only.o: no CUDA device code"));
    driver.trigger("Open Baseline…");
    driver.chooseFile(CUATLAS_SOURCE_DIR "/tests/probe/data/sample.cubin");
    CHECK(diffComesToSay(driver, "No difference"));
    CHECK(driver.message().empty());
}

TEST_CASE("the gauges follow the project's cuatlas.toml as it is written, mistyped and mended")
{
    const TempFolder folder;
    FakePipeline fake(sampleSnapshot(20000));
    Driver driver(fake.pipeline());
    driver.drop({folder.write("app", "1")});
    driver.waitUntilIdle();
    auto& verdict = driver.find<VerdictWidget>();
    const QImage plain = verdict.grab().toImage();

    // 44,592 bytes are used.
    folder.write("cuatlas.toml", "min_headroom = \"16 KiB\"\n");
    REQUIRE(verdictComesToSay(driver, "4,560 bytes left in the budget"));
    const QImage marked = verdict.grab().toImage();
    const int x = qRound((verdict.width() - 1) * 0.75);
    int markedRows = 0;
    for (int y = 0; y < marked.height(); ++y)
        markedRows += int(marked.pixelColor(x, y) == Theme::current().text && plain.pixel(x, y) != marked.pixel(x, y));
    CHECK(markedRows >= 14);

    folder.write("cuatlas.toml", "min_hedroom = \"32 KiB\"\n");
    REQUIRE(verdictComesToSay(driver, "mistake in the budgets"));
    auto& list = driver.find<QListWidget>("Budgets");
    CHECK_THAT(list.item(1)->text().toStdString(), mentions("did you mean \"min_headroom\"? (cuatlas.toml:1)"));

    driver.drop({folder.write("other.toml", "max_shared = 4095\n")});
    REQUIRE(verdictComesToSay(driver, "over a budget elsewhere"));
    QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.visualItemRect(list.item(1)).center());
    CHECK(verdictComesToSay(driver, "1 byte over the budget"));
    CHECK(driver.selectedName() == "blur::tile");
    driver.trigger("Use the Project's cuatlas.toml");
    CHECK(verdictComesToSay(driver, "mistake in the budgets"));
}

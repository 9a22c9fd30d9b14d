#include "support/files.h"
#include "ui/driver.h"
#include "ui/widgets/map/treemap_widget.h"

#include <QtWidgets>

#include <QTableView>
#include <filesystem>

namespace cuatlas::test {
namespace {

void select(Driver& user, const std::string& tile)
{
    QTest::mouseClick(&user.find<TreemapWidget>(), Qt::LeftButton, {}, user.tile(tile));
}

std::string textOf(Driver& user, const QString& label)
{
    return user.find<QLabel>(label).text().toStdString();
}

} // namespace

TEST_CASE("a what-if answers at once, is marked, and can be undone", "[window][explain]")
{
    FakePipeline fake(sampleSnapshot());
    Driver user(fake.pipeline());
    user.drop({"/app.cubin"});
    user.waitUntilIdle();
    const std::string real = user.verdict();

    select(user, "lut");
    user.trigger("Move to Global Memory");
    CHECK_THAT(user.verdict(), mentions("what-if"));
    CHECK_FALSE(user.hasTile("lut"));
    const std::string moved = user.verdict();

    user.trigger("Add a Table…");
    auto& size = user.find<QInputDialog>();
    size.setIntValue(60000);
    size.accept();
    CHECK_THAT(user.verdict(), mentions("Does not fit"));
    user.click("Undo");
    CHECK(user.verdict() == moved);
    user.click("Back to the Real Map");
    CHECK(user.verdict() == real);
}

TEST_CASE("a variable leads to its source, its readers and its proven cure", "[window][explain][toolkit]")
{
    const TempFolder temp;
    const std::string source = temp.write("grade.cu", contentsOf(fixture("cases/const-overflow-one-file/grade.cu")));
    Driver user({analyze, runsBuildScripts, installedToolkits});
    user.drop({source});
    user.waitUntilIdle();

    select(user, "toneCurve");
    auto& details = user.find<QTextBrowser>("Details");
    CHECK_THAT(details.toPlainText().toStdString(), mentions("__constant__ float toneCurve[kSteps];"));
    const QImage allLit = user.find<TreemapWidget>().grab().toImage();
    const QTextCursor readers = details.document()->find("Read by");
    emit details.anchorClicked(details.document()->find("applyTone", readers).charFormat().anchorHref());
    const QImage lit = user.find<TreemapWidget>().grab().toImage();
    CHECK(lit.pixel(user.tile("toneCurve")) == allLit.pixel(user.tile("toneCurve")));
    CHECK(lit.pixel(user.tile("vignetteGain")) != allLit.pixel(user.tile("vignetteGain")));

    qputenv("CUATLAS_EDITOR", "touch %f.%l");
    user.trigger("Open in Editor");
    CHECK(eventually([&] { return std::filesystem::exists(source + ".6"); }));
    qunsetenv("CUATLAS_EDITOR");

    user.click("Try It");
    CHECK(eventually([&] { return !textOf(user, "Outcome").starts_with("Compiling"); }));
    CHECK_THAT(textOf(user, "Outcome"), mentions("now take 64,000 bytes"));
    user.click("Copy Patch");
    CHECK_THAT(QGuiApplication::clipboard()->text().toStdString(), mentions("-__constant__ float legacyGamma"));
    user.click("Close");
    CHECK_THAT(user.find<QListWidget>("Findings").item(0)->text().toStdString(), mentions("Proven"));

    user.clickTab("Pages", "Occupancy");
    user.find<QSpinBox>("Dynamic shared").setValue(40000);
    CHECK_THAT(textOf(user, "Blocks per SM"), mentions("limited by shared memory"));
    user.clickTab("Pages", "Compare");
    CHECK(user.find<QTableWidget>("Comparison").item(0, 3)->text().toStdString() == "-2,560");
}

TEST_CASE("selecting a kernel lights what it reads, and its findings lead to its figures", "[window][explain][toolkit]")
{
    const TempFolder temp;
    const std::string source = temp.write("a.cu", R"(__constant__ int near[4000], far[3000];
        __device__ int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
        __global__ void first(int* p) { *p = fib(near[*p]); }
        __global__ void second(int* p) { *p = far[*p]; })");
    Driver user({analyze, runsBuildScripts, installedToolkits});
    user.drop({source});
    user.waitUntilIdle();
    const auto colourOf = [&](const std::string& tile) {
        return user.find<TreemapWidget>().grab().toImage().pixel(user.tile(tile));
    };
    const QRgb lit = colourOf("far");

    auto& findings = user.find<QListWidget>("Findings");
    emit findings.itemActivated(findings.item(0));
    CHECK_THAT(textOf(user, "Stack"), mentions("fib is recursive"));
    CHECK_THAT(user.find<QTextBrowser>("Details").toPlainText().toStdString(), mentions("__global__ void first"));
    user.trigger("Choose Editor…");
    auto& editor = user.find<QInputDialog>();
    editor.setTextValue("touch %f.%l");
    editor.accept();
    user.trigger("Open in Editor");
    CHECK(eventually([&] { return std::filesystem::exists(source + ".3"); }));

    user.clickTab("Pages", "Constant");
    CHECK(textOf(user, "Lit for") == "In colour: the 1 variable that first reads, 16,000 bytes.");
    CHECK(colourOf("near") == lit);
    CHECK(colourOf("far") != lit);
    const QAbstractItemModel& rows = *user.find<QTableView>("Allocations").model();
    const auto isGrey = [&](const char* name) {
        return rows.match(rows.index(0, 0), Qt::DisplayRole, name).at(0).data(Qt::ForegroundRole).isValid();
    };
    CHECK(isGrey("far"));
    CHECK_FALSE(isGrey("near"));
    user.click("Show All");
    CHECK_FALSE(isGrey("far"));
    CHECK(colourOf("far") == lit);
}

} // namespace cuatlas::test

#include "support/files.h"
#include "support/stand_in_gpu.h"
#include "ui/driver.h"

#include "core/base/text.h"
#include "ui/render/drawing.h"
#include "ui/widgets/run/memory_views.h"

#include <QLabel>
#include <QLineEdit>
#include <QLineSeries>
#include <QSpinBox>

using namespace cuatlas;
using namespace cuatlas::test;

TEST_CASE("a saved run opens on its device memory", "[window]")
{
    Driver user({analyze, runsBuildScripts, installedToolkits});
    user.drop({fixture("run/solver-failed.json")});
    user.waitUntilIdle();
    CHECK_THAT(user.verdict(), mentions("Out of device memory") && !mentions("Fits"));
    CHECK(std::ranges::count(user.find<MemoryTreemap>().tiles(), Bytes(1) << 30, &Tile::size) == 2);
    const auto* line = qobject_cast<QLineSeries*>(user.find<MemoryChart>().chart()->series().value(0));
    REQUIRE(line != nullptr);
    CHECK(std::ranges::max(line->points(), {}, &QPointF::y).y() > 4096);
}

TEST_CASE("the window runs a program, and opens its map beside the project's", "[window][toolkit][cupti]")
{
    const TempFolder folder;
    Driver user({analyze, runsBuildScripts, installedToolkits});
    user.drop({fixture("binaries/whole.so")});
    user.waitUntilIdle();
    const std::size_t before = user.window().document().survey()->snapshot->modules.size();
    user.trigger("Run My Program…");
    std::string command;
    for (const std::string& word : onStandInGpu({"gpu0", "field", "launch"}))
        command += shellQuoted(word) + " ";
    user.find<QLineEdit>("Folder").setText(qs(folder.path()));
    user.find<QLineEdit>("Command").setText(qs(command));
    QTest::keyClick(&user.find<QLineEdit>("Command"), Qt::Key_Return);
    REQUIRE(eventually([&] { return user.window().document().survey()->snapshot->run != nullptr; }));
    CHECK(user.window().document().survey()->snapshot->modules.size() == before + 1);
    CHECK_THAT(user.find<QLabel>("Device memory").text().toStdString(),
               mentions("Peak device memory: 567,083,008 bytes"));
}

TEST_CASE("a launch's dynamic bytes are on the shared map, and start the occupancy page", "[window][toolkit]")
{
    const TempFolder folder;
    const std::string source =
        folder.write("k.cu", "__global__ void k(float* o) { extern __shared__ float s[]; *o = s[1]; }\n"
                             "int main() { k<<<1, 96, 50000>>>(0); }\n");
    Driver user({analyze, runsBuildScripts, installedToolkits});
    user.drop({source});
    user.waitUntilIdle();
    CHECK_THAT(user.verdict(), mentions("848 bytes over the limit of 49,152"));
    CHECK(user.hasTile("dynamic, within the default 48 KiB"));

    folder.write("k.cu", replaced(contentsOf(source), "50000", "40000"));
    REQUIRE(eventually([&] { return user.verdict().starts_with("Fits: 9,152"); }));
    user.clickTab("Pages", "Occupancy");
    CHECK(user.find<QSpinBox>("Block").value() == 96);
    CHECK(user.find<QSpinBox>("Dynamic shared").value() == 40000);
}

TEST_CASE("the window offers a JIT cache that exists", "[window]")
{
    const TempFolder cache;
    cache.write("abcdef12.cubin",
                std::string(40, 'a') + contentsOf(CUATLAS_SOURCE_DIR "/tests/probe/data/sample.cubin"));
    qputenv("CUPY_CACHE_DIR", cache.path().c_str());
    Driver user({analyze, runsBuildScripts, installedToolkits});
    qunsetenv("CUPY_CACHE_DIR");
    user.click("Open the Cache of CuPy");
    user.waitUntilIdle();
    CHECK_THAT(user.verdict(), mentions("[abcdef]"));
}

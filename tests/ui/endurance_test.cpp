#include "ui/driver.h"

#include "support/faults.h"
#include "ui/state/baseline.h"
#include "ui/state/budgets.h"

#include <QtWidgets>

#include <malloc.h>

using namespace cuatlas;
using namespace cuatlas::test;

namespace {

/// The heap that is in use, which unlike the resident size does not depend on what the allocator keeps at hand.
std::int64_t heapInUse()
{
    QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
#if __GLIBC_PREREQ(2, 33)
    const auto heap = mallinfo2();
#else
    const auto heap = mallinfo();
#endif
    return std::int64_t(heap.uordblks + heap.hblkhd);
}

qsizetype countOf(const QString& what)
{
    return QDir("/proc/self/" + what).entryList(QDir::AllEntries | QDir::System).size();
}

} // namespace

TEST_CASE("Cancel, or closing the window, ends the compilers of a job", "[toolkit]")
{
    const TempFolder folder;
    const FaultyToolkit toolkit("sleep 600 & sleep 600");
    auto driver = std::make_unique<Driver>(Pipeline{analyze, runsBuildScripts, installedToolkits});
    driver->window().opener().openTrusted(
        {.paths = {folder.write("a.cu", "__constant__ char lut[36];\n")}, .settings = {.toolkit = toolkit.folder()}});
    REQUIRE(eventually([&] { return toolkit.runs("sleep") && driver->window().document().progress().total > 0; }));
    CHECK_THAT(driver->window().document().progress().step, mentions("Compiling a.cu"));
    if (GENERATE(true, false)) {
        driver->find<QProgressBar>();
        driver->click("Cancel");
        CHECK_FALSE(driver->window().document().isBusy());
    } else {
        driver->window().close();
        driver.reset();
    }
    CHECK(comesTrue([&] { return toolkit.processes().empty(); }));
    CHECK(comesTrue([] { return QDir(qEnvironmentVariable("XDG_CACHE_HOME") + "/cuatlas/scratch").isEmpty(); }));
}

TEST_CASE("a thousand live updates do not grow the process")
{
    const TempFolder folder;
    folder.write("cuatlas.toml", "min_headroom = \"32 KiB\"\n");
    Driver driver({.analyze =
                       [update = std::make_shared<Bytes>()](const Request&, const Observer&, const std::stop_token&) {
                           return std::make_shared<const Snapshot>(sampleSnapshot(20000 + 4 * ++*update));
                       },
                   .runsBuildScripts = runsBuildScripts});
    driver.window().resize(900, 600);
    driver.drop({folder.write("app", "1")});
    driver.waitUntilIdle();
    Document& document = driver.window().document();
    document.baseline().pin();

    const auto update = [&](int times) {
        for (int done = 0; done < times; ++done) {
            document.reload();
            while (document.isBusy() || document.budgets().survey() != document.survey() ||
                   !document.baseline().diff() || document.baseline().diff()->after != document.latest())
                QApplication::processEvents(QEventLoop::WaitForMoreEvents);
        }
        QApplication::processEvents();
    };
    // The history keeps 200 of them, and Qt has caches of its own to fill.
    update(250);
    const std::int64_t heap = heapInUse();
    const qsizetype files = countOf("fd");
    const qsizetype threads = countOf("task");
    REQUIRE(heap > 0);
    update(1000);
    CHECK(document.history().edits() == 1250);
    // Bytes an update. Glyphs still trickle into their cache; a snapshot that was kept would alone be over 2,000 bytes.
    CHECK((heapInUse() - heap) / 1000 < 400);
    CHECK(countOf("fd") <= files + 2);
    CHECK(countOf("task") <= threads + 2);
}

TEST_CASE("a background job that throws becomes a message", "[window]")
{
    FakePipeline fake(sampleSnapshot());
    Driver user(fake.pipeline());
    LatestJob job;
    job.start([](const std::stop_token&) -> int { throw std::bad_alloc(); }, [](int) { FAIL("it has no result"); });
    CHECK(eventually([&] { return user.message().ends_with("there is not enough memory"); }));
}

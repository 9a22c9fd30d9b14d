#include "support/files.h"
#include "ui/driver.h"
#include "ui/widgets/bottom/history_chart.h"
#include "ui/widgets/map/treemap_widget.h"

#include <QLineSeries>
#include <QtWidgets>

#include <atomic>

namespace cuatlas::test {
namespace {

struct Editing {
    explicit Editing(Snapshot first = sampleSnapshot()) : fake(std::move(first))
    {
        user.drop({folder.write("app.cu", "")});
        user.waitUntilIdle();
    }

    /// Saves the source, and waits for the window to have dealt with `result`.
    void save(Snapshot result)
    {
        const std::size_t before = fake.requests().size();
        fake.answerWith(std::move(result));
        folder.write("app.cu", std::string(before, ' '));
        REQUIRE(eventually([&] { return fake.requests().size() > before; }));
        user.waitUntilIdle();
    }

    TempFolder folder;
    FakePipeline fake;
    Driver user{fake.pipeline()};
};

Snapshot withError(Snapshot snapshot)
{
    snapshot.unread = {{"b.cu", "it does not compile", Unread::Cause::BuildFailed, "b.cu(3): error: expected a \";\""}};
    return snapshot;
}

} // namespace

TEST_CASE_METHOD(Editing, "a save updates the gauge, and the place, zoom and selection stay", "[window][live]")
{
    QTest::keyClick(&user.find<QComboBox>("Architecture"), Qt::Key_Down);
    auto* treemap = &user.find<TreemapWidget>();
    QTest::mouseDClick(treemap, Qt::LeftButton, {}, user.tile("optics"));
    QTest::mouseClick(treemap, Qt::LeftButton, {}, user.tile("bias"));

    Snapshot next = sampleSnapshot(24096);
    std::ranges::reverse(next.modules);
    save(next);
    CHECK(fake.requests().back().firstArch == Arch{90});
    CHECK_THAT(user.verdict(), mentions("16,848 of 65,536 bytes free"));
    CHECK_THAT(user.verdict(), mentions("(sm_90)"));
    CHECK_THAT(user.verdict(), mentions("+4,096 B: optics::gain"));
    CHECK(user.selectedName() == "optics::bias");
    CHECK_FALSE(user.hasTile("lut"));

    save(sampleSnapshot(43504));
    user.clickTab("Panes", "History");
    const auto* line = qobject_cast<QLineSeries*>(user.find<HistoryChart>().chart()->series().last());
    CHECK(line->points() == QList<QPointF>{{0, 20944}, {1, 16848}, {2, -2560}});
}

TEST_CASE_METHOD(Editing, "a save that breaks the build goes to what is over, and later saves do not", "[window][live]")
{
    user.clickTab("Pages", "Shared");
    REQUIRE_THAT(user.verdict(), mentions("Fits: 45,056 of 49,152"));
    save(sampleSnapshot(43504));
    CHECK_THAT(user.verdict(), mentions("Does not fit: 2,560 bytes over") && mentions("+23,504 B: optics::gain"));

    user.clickTab("Pages", "Shared");
    save(sampleSnapshot(43520));
    CHECK_THAT(user.verdict(), mentions("45,056 of 49,152") && mentions("over a limit elsewhere"));
}

TEST_CASE_METHOD(Editing, "while the code does not compile, the last good map stays beside the error", "[window][live]")
{
    save(withError(GENERATE(Snapshot(), sampleSnapshot(4))));
    CHECK_THAT(user.verdict(), mentions("20,944 of 65,536 bytes free"));
    CHECK_THAT(user.verdict(), mentions("stale"));
    CHECK_THAT(user.message(), mentions("b.cu: it does not compile"));
    CHECK_THAT(user.find<QPlainTextEdit>("Problems").toPlainText().toStdString(), mentions("error: expected a \";\""));

    save(sampleSnapshot(20016));
    CHECK_THAT(user.verdict(), !mentions("stale"));
    CHECK_THAT(user.verdict(), mentions("+16 B"));
    CHECK(user.message().empty());
}

TEST_CASE("a file that never compiled does not hold back the others", "[window][live]")
{
    Editing editing(withError(sampleSnapshot()));
    editing.save(withError(sampleSnapshot(20016)));
    CHECK_THAT(editing.user.verdict(), mentions("20,928 of 65,536 bytes free"));
    CHECK_THAT(editing.user.verdict(), !mentions("stale"));
}

TEST_CASE("a project that had no map gets one when it is mended", "[window][live]")
{
    Editing editing(withError({}));
    CHECK(editing.user.verdict().empty());
    editing.save(sampleSnapshot());
    CHECK(editing.user.hasTile("lut"));

    // Only a first map starts from the build's objects.
    CHECK(editing.fake.requests().back().compilesThoughBuilt);
    editing.save(sampleSnapshot(20016));
    CHECK_FALSE(editing.fake.requests().back().compilesThoughBuilt);
}

TEST_CASE("a project is shown while it compiles, and never as one that fits", "[window][live]")
{
    // Such as where the user first had to allow a run of its build.
    const bool hadNoMap = GENERATE(false, true);
    QSemaphore rest;
    std::atomic<bool> hasMap = !hadNoMap;
    FakePipeline fake(withError(sampleSnapshot(43504)));
    Pipeline pipeline = fake.pipeline();
    pipeline.analyze = [&, whole = pipeline.analyze](const Request& request, const Observer& observer,
                                                     const auto& stop) -> SnapshotPtr {
        if (!hasMap.exchange(true))
            return std::make_shared<Snapshot>(withError({}));
        Snapshot part = sampleSnapshot();
        part.unread = {{"c.cu", "it is still compiling", Unread::Cause::NotSeen}};
        observer.partReady(std::make_shared<Snapshot>(std::move(part)));
        rest.acquire();
        return whole(request, observer, stop);
    };
    Driver user(pipeline);
    user.drop({"/app"});
    if (hadNoMap) {
        user.waitUntilIdle();
        user.trigger("Reload");
    }
    CHECK(eventually([&] { return mentions("20,944 of 65,536").match(user.verdict()); }));
    CHECK_THAT(user.verdict(), mentions("Cannot tell"));
    rest.release();
    user.waitUntilIdle();
    CHECK_THAT(user.verdict(), mentions("2,560") && !mentions("stale"));
}

TEST_CASE("the architecture on screen is updated before the others are ready", "[window][live]")
{
    QSemaphore others(1);
    FakePipeline fake(sampleSnapshot());
    Pipeline pipeline = fake.pipeline();
    pipeline.analyze = [&, whole = pipeline.analyze](const Request& request, const Observer& observer,
                                                     const auto& stop) {
        SnapshotPtr snapshot = whole(request, observer, stop);
        if (request.firstArch)
            observer.firstArchReady(std::make_shared<Snapshot>(Snapshot{.modules = {snapshot->modules.front()}}));
        others.acquire();
        return snapshot;
    };
    Driver user(pipeline);
    user.drop({"/app.cu"});
    user.waitUntilIdle();

    fake.answerWith(sampleSnapshot(20016));
    user.trigger("Reload");
    CHECK(eventually([&] { return mentions("+16 B").match(user.verdict()); }));
    CHECK(user.find<QComboBox>("Architecture").count() == 2);
    others.release();
    user.waitUntilIdle();
    CHECK_THAT(user.verdict(), mentions("+16 B"));
    CHECK(user.window().document().history().edits() == 1);
}

} // namespace cuatlas::test

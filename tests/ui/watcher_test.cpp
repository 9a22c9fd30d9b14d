#include "core/session/watcher.h"
#include "support/files.h"
#include "ui/driver.h"

#include <QSignalSpy>

#include <filesystem>

namespace cuatlas::test {
namespace {

namespace fs = std::filesystem;

struct Watching {
    /// Waits for the one signal that a change should give.
    void expectChange()
    {
        REQUIRE(eventually([&] { return !spy.isEmpty(); }));
        expectQuiet(1);
    }

    /// Silence can only be seen by waiting, here for several times the watcher's own pause.
    void expectQuiet(int signalsSoFar = 0)
    {
        spy.wait(200);
        CHECK(spy.size() == signalsSoFar);
        spy.clear();
    }

    TempFolder folder;
    std::string header = folder.write("src/tables.h", "first");
    Watcher watcher;
    QSignalSpy spy{&watcher, &Watcher::changed};
};

} // namespace

TEST_CASE_METHOD(Watching, "every way to save is seen once, and so is the next save", "[watcher]")
{
    watcher.watch({header});
    expectQuiet();
    SECTION("in a burst")
    {
        for (int i = 0; i < 20; ++i)
            folder.write("src/tables.h", std::to_string(i));
    }
    SECTION("by rename")
    {
        fs::rename(folder.write("src/tables.h.new", "other"), header);
    }
    SECTION("with a backup kept")
    {
        fs::rename(header, header + "~");
        folder.write("src/tables.h", "other");
    }
    SECTION("by deleting its folder first, as a branch switch does")
    {
        fs::remove_all(folder.path("src"));
        expectChange();
        folder.write("src/tables.h", "other");
    }
    expectChange();
    folder.write("src/tables.h", "and again");
    expectChange();
}

TEST_CASE_METHOD(Watching, "a file that does not exist yet is seen when it comes", "[watcher]")
{
    watcher.watch({folder.path("new/deep/config.h")});
    fs::create_directory(folder.path("new"));
    expectQuiet();
    folder.write("new/deep/config.h", "");
    expectChange();
}

TEST_CASE_METHOD(Watching, "a folder changes with its entries, but not with an editor's own files", "[watcher]")
{
    watcher.watch({folder.path("src")});
    for (const char* name : {"src/.tables.h.swp", "src/tables.h~", "src/#tables.h#"})
        folder.write(name, "");
    expectQuiet();
    folder.write("src/more.cu", "");
    expectChange();
}

TEST_CASE_METHOD(Watching, "a change made while the analysis ran is not lost", "[watcher]")
{
    watcher.watch({header}, Watcher::Clock::now() - std::chrono::minutes(1));
    expectChange();
    watcher.watch({header});
    expectQuiet();
}

} // namespace cuatlas::test

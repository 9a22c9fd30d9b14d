#include "support/files.h"
#include "ui/driver.h"
#include "ui/render/drawing.h"

#include <QtWidgets>

#include <condition_variable>

namespace cuatlas::test {

TEST_CASE("what was opened is offered again, and the layout is remembered", "[window]")
{
    const TempFolder folder;
    const std::string file = folder.write("café lib.so", "");
    FakePipeline fake(sampleSnapshot());
    int sidebarWidth = 0;
    {
        Driver user(fake.pipeline());
        user.click("Open Files…");
        user.chooseFile(file);
        user.waitUntilIdle();
        CHECK(user.window().windowTitle().startsWith("café lib.so"));
        auto* columns = user.window().findChild<QSplitter*>("columns");
        columns->setSizes({400, 600, 280});
        sidebarWidth = columns->sizes().first();
        user.window().close();
    }
    Driver user(fake.pipeline(), Driver::Memory::Keep);
    user.click(qs(file));
    user.waitUntilIdle();
    CHECK(fake.requests().back().paths == std::vector{file});
    CHECK(user.window().findChild<QSplitter*>("columns")->sizes().first() == sidebarWidth);
}

TEST_CASE("build scripts run only once their folder is trusted", "[window]")
{
    const TempFolder folder;
    folder.write("Makefile", "");
    FakePipeline fake(sampleSnapshot());
    {
        Driver user(fake.pipeline());
        user.drop({folder.path()});
        CHECK_THAT(user.find<QMessageBox>().text().toStdString(), mentions(folder.path()));
        user.click("Cancel");
        user.waitUntilIdle();
        CHECK(fake.requests().empty());

        user.drop({folder.path()});
        user.click("Trust and Open");
        user.waitUntilIdle();
        CHECK(fake.requests().size() == 1);
    }
    Driver user(fake.pipeline(), Driver::Memory::Keep);
    user.drop({folder.path()});
    user.waitUntilIdle();
    CHECK(fake.requests().size() == 2);
}

TEST_CASE("build scripts that appear in an open folder are asked about too", "[window]")
{
    const TempFolder folder;
    FakePipeline fake(sampleSnapshot());
    Driver user(fake.pipeline());
    user.drop({folder.path()});
    user.waitUntilIdle();
    folder.write("Makefile", "");
    user.find<QMessageBox>();
    CHECK(fake.requests().size() == 1);
}

TEST_CASE("a long analysis shows its progress and can be cancelled", "[window]")
{
    std::atomic_bool stopped = false;
    FakePipeline fake({});
    Pipeline pipeline = fake.pipeline();
    pipeline.analyze = [&](const Request&, const Observer& observer, const std::stop_token& stop) {
        observer.progress({"Compiling main.cu", 1, 4});
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any().wait(lock, stop, [] { return false; });
        stopped = true;
        return nullptr;
    };
    Driver user(pipeline);
    user.drop({"/main.cu"});
    REQUIRE(eventually([&] { return user.find<QLabel>("Status").text() == "Compiling main.cu"; }));
    CHECK(user.find<QProgressBar>().maximum() == 4);
    user.click("Cancel");
    CHECK_FALSE(user.window().document().isBusy());
    CHECK(eventually([&] { return stopped.load(); }));
}

TEST_CASE("Ctrl+V opens the clipboard as a build log", "[window]")
{
    FakePipeline fake(sampleSnapshot());
    Driver user(fake.pipeline());
    QGuiApplication::clipboard()->setText("ptxas info : Used 8 registers");
    QTest::keyClick(user.window().windowHandle(), Qt::Key_V, Qt::ControlModifier);
    user.waitUntilIdle();
    CHECK(fake.requests().at(0).texts.at(0).text == "ptxas info : Used 8 registers");
}

TEST_CASE("project settings are checked, applied and remembered", "[window]")
{
    const TempFolder folder;
    Snapshot snapshot = sampleSnapshot();
    snapshot.choices = {
        .targets = {"app", "bench"}, .presets = {"fast"}, .options = {{"USE_CUDA", "OFF", "The CUDA backend"}}};
    FakePipeline fake(snapshot);
    const BuildSettings wanted{.architectures = {{80}, {90, 'a'}},
                               .configuration = "Debug",
                               .preset = "fast",
                               .targets = {"bench"},
                               .extraFlags = {"-DN=4", "-I/my headers"},
                               .variables = {"USE_CUDA=ON"},
                               .consent = BuildConsent::Ask};
    {
        Driver user(fake.pipeline());
        user.drop({folder.path()});
        user.waitUntilIdle();
        user.click("Settings");
        user.find<QLineEdit>("Architectures").setText("sm_80 hopper");
        user.click("OK");
        user.find<QLineEdit>("Architectures").setText("sm_80, 90a");
        user.find<QComboBox>("Configuration").setCurrentText("Debug");
        user.find<QComboBox>("Preset").setCurrentText("fast");
        user.find<QListWidget>("Only these targets").item(1)->setCheckState(Qt::Checked);
        auto& variables = user.find<QTableWidget>("Variables");
        CHECK(variables.item(0, 0)->text() == "USE_CUDA");
        variables.item(0, 1)->setText("ON");
        user.find<QLineEdit>("Extra flags").setText(R"(-DN=4 "-I/my headers")");
        user.click("OK");
        user.waitUntilIdle();
        REQUIRE(fake.requests().size() == 2);
        CHECK(fake.requests().back().settings == wanted);
    }
    Driver user(fake.pipeline(), Driver::Memory::Keep);
    user.drop({folder.path()});
    user.waitUntilIdle();
    CHECK(fake.requests().back().settings == wanted);
    user.click("Settings");
    user.click("OK");
    user.waitUntilIdle();
    CHECK(fake.requests().back().settings == wanted);
    CHECK(QDir(qs(folder.path())).isEmpty(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot));
}

TEST_CASE("every command can be copied with its output", "[window]")
{
    Snapshot snapshot = sampleSnapshot();
    snapshot.commands = {{.arguments = {"nvcc", "my file.cu"}, .directory = "/src", .output = "a warning\n"}};
    FakePipeline fake(snapshot);
    Driver user(fake.pipeline());
    user.drop({"/app.cu"});
    user.waitUntilIdle();
    user.clickTab("Panes", "Commands");
    user.click("Copy All");
    CHECK(QGuiApplication::clipboard()->text().toStdString() == "cd /src && nvcc 'my file.cu'\na warning");
}

} // namespace cuatlas::test

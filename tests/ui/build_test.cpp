#include "support/files.h"
#include "ui/driver.h"

#include "ui/render/drawing.h"

#include <QLineEdit>
#include <QMessageBox>
#include <QPlainTextEdit>

using namespace cuatlas;
using namespace cuatlas::test;

namespace {

const std::string sizedTable = "__constant__ float lut[N];\n__global__ void k(float* p) { *p = lut[threadIdx.x]; }\n";

} // namespace

TEST_CASE("the window asks before it runs a project's recipes, and remembers a yes", "[window][toolkit]")
{
    const TempFolder folder;
    folder.write("a.cu", sizedTable);
    folder.write("Makefile", "all:\n\tnvcc -DN=`echo 20000` -c a.cu\n");
    const auto open = [&](Driver& user) {
        user.drop({folder.path()});
        user.click("Trust and Open");
        user.waitUntilIdle();
    };
    SECTION("no")
    {
        Driver user({analyze, runsBuildScripts, installedToolkits});
        open(user);
        user.click("Map Without It");
        user.waitUntilIdle();
        CHECK_THAT(user.message(), mentions("only a run of its recipes"));
    }
    SECTION("yes")
    {
        {
            Driver user({analyze, runsBuildScripts, installedToolkits});
            open(user);
            user.click("Run the Build");
            user.waitUntilIdle();
            CHECK_THAT(user.verdict(), mentions("14,464 bytes over"));
        }
        Driver user({analyze, runsBuildScripts, installedToolkits}, Driver::Memory::Keep);
        user.drop({folder.path()});
        user.waitUntilIdle();
        CHECK_THAT(user.verdict(), mentions("14,464 bytes over"));
    }
}

TEST_CASE("Build with My Command maps a build that fails, and then follows edits", "[window][live][toolkit]")
{
    const TempFolder folder;
    folder.write("a.cu", sizedTable);
    Driver user({analyze, runsBuildScripts, installedToolkits});
    user.trigger("Build with My Command…");
    user.find<QLineEdit>("Folder").setText(qs(folder.path()));
    user.find<QLineEdit>("Command").setText("nvcc -DN=20000 -c a.cu");
    user.click("Build");
    CHECK(eventually([&] { return user.find<QPlainTextEdit>("Output").toPlainText().contains("0x13880 bytes"); }));
    CHECK(eventually([&] { return user.window().document().survey() != nullptr; }));
    user.click("Close");
    user.waitUntilIdle();
    CHECK_THAT(user.verdict(), mentions("14,464 bytes over"));

    folder.write("a.cu", "__constant__ char lut[N];\n");
    CHECK(eventually([&] { return user.verdict().starts_with("Fits: 45,536"); }));
}

TEST_CASE("the window does not say that it fits while a source is not mapped", "[window][toolkit]")
{
    const TempFolder folder;
    Driver user({analyze, runsBuildScripts, installedToolkits});
    user.drop({folder.copy(fixture("builds/partial-fits"), "project")});
    user.waitUntilIdle();
    CHECK_THAT(user.verdict(), mentions("Cannot tell") && !mentions("Fits"));
    CHECK_THAT(user.message(), mentions("n.h"));
}

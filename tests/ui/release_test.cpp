#include "support/catch.h"

#include "support/files.h"
#include "ui/state/preferences.h"

#include <QDir>
#include <QSplitter>

using namespace cuatlas;
using namespace cuatlas::test;

TEST_CASE("the window's released settings are read whole", "[window]")
{
    const QString file = QSettings(QSettings::IniFormat, QSettings::UserScope, "cuatlas", "cuatlas").fileName();
    QDir().mkpath(QFileInfo(file).path());
    QFile::remove(file);
    REQUIRE(QFile::copy(QString::fromStdString(fixture("releases/90f7a03/cuatlas.ini")), file));

    const Preferences preferences;
    CHECK(preferences.recent().size() == 3);
    CHECK(preferences.recent().last() == QStringList{"/srv/océan/a b.o", "/srv/océan/c,d.o"});
    CHECK(preferences.trusts("/usr"));
    CHECK(preferences.theme() == ThemeChoice::Dark);
    CHECK(preferences.editor() == "kate --line %l %f");
    CHECK(preferences.settingsOf("/usr") == BuildSettings{.toolkit = "/opt/cuda-12.9",
                                                          .architectures = {{80}, {90, 'a'}},
                                                          .configuration = "Debug",
                                                          .preset = "ci",
                                                          .targets = {"solver", "tests"},
                                                          .extraFlags = {"-DSIZES=1,2", "-G"},
                                                          .consent = BuildConsent::Ask});
    CHECK(QSplitter().restoreState(preferences.layout("columns")));
    CHECK(!preferences.layout("window").isEmpty());
}

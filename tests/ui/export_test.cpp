#include "core/base/stoppable.h"
#include "core/export/export.h"
#include "core/system/save_file.h"
#include "support/elf_writer.h"
#include "support/files.h"
#include "support/toolkits.h"
#include "ui/driver.h"
#include "ui/render/drawing.h"
#include "ui/render/painted_pictures.h"
#include "ui/widgets/dialogs/export_dialog.h"

#include <QtWidgets>

#include <fstream>

#include <sys/stat.h>

namespace cuatlas::test {
namespace {

/// A window that shows a real library.
struct Exporting {
    explicit Exporting(std::string input = fixture("binaries/whole.so")) : path(std::move(input))
    {
        user.drop({path});
        user.waitUntilIdle();
    }

    void choose(Format format)
    {
        user.click("Export");
        user.find<QComboBox>("Format").setCurrentIndex(int(format));
    }

    void saveAs(const std::string& name)
    {
        user.click("Save…");
        user.chooseFile(folder.path(name));
        REQUIRE(eventually([&] { return !user.window().findChild<ExportDialog*>()->isVisible(); }));
    }

    std::string fromCommandLine(std::vector<std::string> arguments) const
    {
        arguments.insert(arguments.begin(),
                         {std::string(CUATLAS_BIN_DIR) + "/cuatlas", "report", path, "-o", folder.path("theirs")});
        mustRun(arguments);
        return contentsOf(folder.path("theirs"));
    }

    std::string path;
    TempFolder folder;
    Driver user{{analyze, runsBuildScripts, installedToolkits}};
};

} // namespace

TEST_CASE("the window and the command line give the same files", "[window][export]")
{
    Exporting window(fixture(GENERATE("binaries/whole.so", "hostile-names.json")));
    for (const FormatNames& names : formats) {
        INFO(names.name);
        window.choose(names.format);
        window.saveAs("my map");
        std::vector<std::string> arguments{"--format", std::string(names.name)};
        if (isPicture(names.format))
            arguments.insert(arguments.end(), {"--scale", "2"});
        const std::string ours = contentsOf(window.folder.path("my map." + std::string(names.extension)));
        CHECK(ours.size() > 200);
        CHECK((ours == window.fromCommandLine(arguments)));
    }
}

TEST_CASE_METHOD(Exporting, "a picture is of the map on screen or the summary, in the window's theme",
                 "[window][export]")
{
    user.trigger("Dark");
    user.clickTab("Pages", "Global");
    const std::string view = GENERATE("global", "summary");
    choose(Format::Png);
    user.find<QComboBox>("Picture of").setCurrentIndex(view == "summary" ? 1 : 0);
    user.find<QSpinBox>("Width").setValue(1000);
    user.find<QDoubleSpinBox>("Scale").setValue(1.5);
    CHECK(eventually([&] { return !user.find<QLabel>("Preview").pixmap().isNull(); }));
    saveAs("map");
    const QImage image(qs(folder.path("map.png")));
    REQUIRE(image.size() == QSize(1500, 1200));
    CHECK(image.pixelColor(0, 0) == Theme::dark().surface);
    CHECK((contentsOf(folder.path("map.png")) ==
           fromCommandLine({"--format=png", "--view", view, "--size=1000x800", "--scale=1.5", "--theme=dark"})));
}

TEST_CASE_METHOD(Exporting, "the picture and the comment can be copied", "[window][export]")
{
    QClipboard* clipboard = QGuiApplication::clipboard();
    clipboard->clear();
    user.trigger("Copy Image");
    REQUIRE(eventually([&] { return !clipboard->image().isNull(); }));
    const QImage expected = QImage::fromData(QByteArray::fromStdString(fromCommandLine({"--format=png", "--scale=2"})));
    CHECK((clipboard->image() == expected));

    choose(Format::Markdown);
    user.click("Copy");
    REQUIRE(eventually([&] { return !clipboard->text().isEmpty(); }));
    CHECK(clipboard->text().toStdString() == fromCommandLine({"--format=markdown"}));
}

TEST_CASE_METHOD(Exporting, "an export that fails keeps its dialog open, with the cause", "[window][export]")
{
    choose(Format::Csv);
    user.click("Save…");
    auto& files = user.find<QFileDialog>();
    files.setOption(QFileDialog::DontConfirmOverwrite);
    QFile::link("/dev/full", qs(folder.path("full.csv")));
    user.chooseFile(folder.path("full.csv"));
    CHECK(eventually([&] { return user.find<QLabel>("Export status").text().contains("No space left"); }));
}

TEST_CASE("an export that is stopped leaves the earlier file and nothing else", "[export]")
{
    const SnapshotPtr snapshot = analyze({.paths = {fixture("binaries/whole.so")}});
    const TempFolder folder;
    const std::string path = folder.write("map", "earlier");
    std::stop_source source;
    source.request_stop();
    for (const FormatNames& names : formats) {
        INFO(names.name);
        const ExportOptions options{.format = names.format, .stop = source.get_token(), .pictures = &paintedPictures};
        CHECK_THROWS_AS(saveFile(path, [&](std::ostream& out) { writeExport(out, snapshot, options); }), ExportStopped);
        CHECK(contentsOf(path) == "earlier");
        CHECK(QDir(qs(folder.path())).entryList(QDir::Files | QDir::Hidden) == QStringList{"map"});
    }
}

TEST_CASE("Cancel gives up an export that is being written", "[window][export]")
{
    const TempFolder inputs;
    Exporting window(inputs.write("many.cubin", cubinWith(numbered("variable", 5'000))));
    const std::size_t whole = window.fromCommandLine({"--format=json"}).size();
    // A pipe holds the writer up until it is read.
    const std::string pipe = window.folder.path("pipe.json");
    REQUIRE(mkfifo(pipe.c_str(), 0600) == 0);
    window.choose(Format::Json);
    window.user.click("Save…");
    window.user.find<QFileDialog>().setOption(QFileDialog::DontConfirmOverwrite);
    window.user.chooseFile(pipe);
    std::ifstream reader(pipe);
    REQUIRE(reader.get() == '{');

    auto* dialog = window.user.window().findChild<ExportDialog*>();
    QPushButton* cancel = dialog->findChild<QDialogButtonBox*>()->button(QDialogButtonBox::Close);
    CHECK(cancel->text() == "Cancel");
    CHECK(dialog->findChild<QProgressBar*>()->isVisible());
    cancel->click();
    CHECK(std::size_t(reader.ignore(std::streamsize(whole)).gcount()) < whole / 2);
    CHECK_FALSE(dialog->isVisible());
}

TEST_CASE("names stay text in Markdown and SVG", "[export]")
{
    const SnapshotPtr snapshot = analyze({.paths = {fixture("hostile-names.json")}});
    const auto exported = [&](const ExportOptions& options) {
        std::ostringstream out;
        writeExport(out, snapshot, options);
        return qs(out.view());
    };
    const QStringList names{"</script><img src=x onerror=alert(1)>", R"(=<i>"module"</script>)"};

    // Qt's parser of GitHub's dialect has no notion of <details>, so it gets what lies between them.
    QTextDocument comment;
    comment.setMarkdown(exported({.format = Format::Markdown})
                            .remove(QRegularExpression("^</?details.*$", QRegularExpression::MultilineOption)));
    for (const QString& name : names + QStringList{R"(<b>"kernel"</b>)", "</pre><em>no code", "a`b"})
        CHECK_THAT(comment.toPlainText().remove(QChar(0x2060)).toStdString(), mentions(name.toStdString()));

    QXmlStreamReader svg(exported({.format = Format::Svg,
                                   .title = "<t>&",
                                   .pictures = &paintedPictures,
                                   .picture = {.size = {2400, 800}},
                                   .summary = true}));
    QString text;
    while (!svg.atEnd())
        if (svg.readNext() == QXmlStreamReader::Characters)
            text += svg.text();
    CHECK(svg.error() == QXmlStreamReader::NoError);
    for (const QString& name : names + QStringList{"<t>&", "<s>\uFFFDtile"})
        CHECK_THAT(text.toStdString(), mentions(name.toStdString()));
}

} // namespace cuatlas::test

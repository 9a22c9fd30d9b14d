#include "core/input/example.h"
#include "support/files.h"
#include "ui/driver.h"

#include <QtWidgets>

#include <filesystem>

// These go through the real pipeline. The example's 49,211 bytes are what `cuobjdump -res-usage` prints for it.

namespace cuatlas::test {
namespace {

Pipeline realPipeline()
{
    return {analyze, runsBuildScripts, installedToolkits};
}

constexpr auto exampleVerdict = "Fits: 16,325 of 65,536 bytes free";

void replaceIn(const TempFolder& folder, const std::string& name, const std::string& from, const std::string& to)
{
    std::string text = contentsOf(folder.path(name));
    folder.write(name, text.replace(text.find(from), from.size(), to));
}

void awaitVerdict(Driver& user, const std::string& part)
{
    const bool shown = eventually([&] { return mentions(part).match(user.verdict()); });
    INFO(user.verdict() + "\n" + user.message());
    REQUIRE(shown);
    user.waitUntilIdle();
}

} // namespace

TEST_CASE("with no toolkit the example still has a map, and says what one would add", "[window]")
{
    Pipeline pipeline = realPipeline();
    pipeline.installedToolkits = [] { return std::vector<InstalledToolkit>(); };
    Driver user(pipeline);
    user.click("Open the Example");
    awaitVerdict(user, exampleVerdict);
    CHECK(user.hasTile("skyRadiance"));
    CHECK_THAT(user.message(), mentions("No CUDA Toolkit"));
}

TEST_CASE("unpacking the example again keeps edits and restores what is missing", "[example]")
{
    const std::string folder = unpackExample(true).path;
    const std::string source = CUATLAS_SOURCE_DIR "/resources/example";
    QFile edited(QString::fromStdString(folder + "/src/ocean.cuh"));
    REQUIRE(edited.resize(2));
    std::filesystem::remove(folder + "/src/foam.cu");

    CHECK(unpackExample(true).path == folder);
    CHECK(contentsOf(folder + "/src/ocean.cuh") == "//");
    CHECK(contentsOf(folder + "/src/foam.cu") == contentsOf(source + "/src/foam.cu"));
    CHECK(fingerprint(folder).size() == fingerprint(source).size());
    edited.remove();
}

TEST_CASE("bad input is named with its cause, and the map stays", "[window]")
{
    const TempFolder folder;
    const std::string good = unpackExample(false).path;
    Driver user(realPipeline());
    user.drop({good});
    awaitVerdict(user, exampleVerdict);

    for (const std::string& bad :
         {folder.write("empty.o", ""), folder.write("cut.fatbin", contentsOf(good).substr(0, 5000)),
          folder.write("<b>photo.jpg", std::string("\xff\xd8\xff\xe0\0\x10JFIF", 10)), folder.path("gone.so")}) {
        user.drop({bad});
        user.waitUntilIdle();
        CHECK_THAT(user.message(), mentions(std::filesystem::path(bad).filename().string() + ": "));
        CHECK_THAT(user.verdict(), mentions(exampleVerdict));
    }
}

TEST_CASE("a dropped binary is read again when it is rebuilt", "[window][live]")
{
    const TempFolder folder;
    const std::string whole = contentsOf(unpackExample(false).path);
    Driver user(realPipeline());
    user.drop({folder.write("app.fatbin", whole)});
    awaitVerdict(user, exampleVerdict);

    folder.write("app.fatbin", whole.substr(0, 100));
    awaitVerdict(user, "stale");
    folder.write("app.fatbin", whole);
    CHECK(eventually([&] { return !mentions("stale").match(user.verdict()); }));
}

TEST_CASE("editing a header takes the gauge over the limit and back", "[window][live][toolkit]")
{
    const TempFolder folder;
    Driver user(realPipeline());
    user.drop({folder.copy(CUATLAS_SOURCE_DIR "/resources/example", "my ocean")});
    user.click("Trust and Open");
    awaitVerdict(user, exampleVerdict);

    const std::string header = "my ocean/src/ocean.cuh";
    replaceIn(folder, header, "kSkySamples = 768", "kSkySamples = 2048");
    // nvlink repacks a bank that overflows, and prints 0x11020.
    awaitVerdict(user, "Does not fit: 4,128 bytes over the limit");
    CHECK_THAT(user.verdict(), mentions("+20,453 B: ocean::shading::skyRadiance"));

    replaceIn(folder, header, "kSkySamples = 2048", "kSkySamples = oops");
    awaitVerdict(user, "stale");
    CHECK_THAT(user.find<QPlainTextEdit>("Problems").toPlainText().toStdString(), mentions("\"oops\" is undefined"));

    replaceIn(folder, header, "kSkySamples = oops", "kSkySamples = 768");
    awaitVerdict(user, exampleVerdict);
    CHECK_THAT(user.verdict(), !mentions("stale"));
}

} // namespace cuatlas::test

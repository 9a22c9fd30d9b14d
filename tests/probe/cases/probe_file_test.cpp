#include "support/catch.h"

#include "probe/stand_in/setup.h"

#include "core/analysis/probe_effects.h"
#include "core/device/probe_error.h"
#include "core/device/probe_file.h"
#include "core/probe/probe_store.h"
#include "core/report/probe_report.h"

#include <random>

using namespace cuatlas;
using namespace cuatlas::test;

namespace {

std::string replaced(std::string text, const std::string& from, const std::string& to)
{
    return text.replace(text.find(from), from.size(), to);
}

} // namespace

TEST_CASE("a probe file of format 1 is read, and written again the same")
{
    const std::string text = contentsOf(probeData("sample.json"));
    CHECK(probeFileText(parseProbeFile(text)) == text);
}

TEST_CASE("a probe file opens with a BOM, CRLF and an odd name")
{
    const TempFolder folder;
    const std::string path = folder.write(
        "sondé 1.txt", "\xEF\xBB\xBF" + replaced(contentsOf(probeData("sample.json")), "{", "{\r\n  ") + "\r\n");
    CHECK(isProbeFile(path));
    CHECK(readProbeFile(path)->storedIn == path);
    CHECK_FALSE(isProbeFile(probeData("sample.cubin")));
    CHECK_FALSE(isProbeFile(folder.path()));
}

TEST_CASE("a bad probe file gets its cause")
{
    const std::string good = contentsOf(probeData("sample.json"));
    CHECK_THROWS_WITH(parseProbeFile(""), mentions("not a probe file"));
    CHECK_THROWS_WITH(parseProbeFile(R"({"format": 1, "modules": []})"), mentions("not a probe file"));
    CHECK_THROWS_WITH(parseProbeFile(good.substr(0, 900)), mentions("damaged"));
    CHECK_THROWS_WITH(parseProbeFile(replaced(good, "probe\":1", "probe\":2")), mentions("format 2"));
    CHECK_THROWS_WITH(parseProbeFile(replaced(good, "\"sms\":", "\"sms\":-")), mentions("whole number"));
    CHECK_THROWS_WITH(parseProbeFile(replaced(good, "\"limits\"", "\"limit\"")), mentions("'limits' not found"));
    CHECK_THROWS_WITH(readProbeFile("/no/such/probe.json"), mentions("No such file"));
}

TEST_CASE("a probe file with scrambled figures is reported or refused")
{
    const std::string good = contentsOf(probeData("sample.json"));
    std::mt19937 random(11);
    int reported = 0;
    for (int round = 0; round < 40; ++round) {
        std::string text = good;
        for (int changed = 0; changed < 200; ++changed)
            if (const std::size_t at = text.find("s\":", random() % text.size());
                at != std::string::npos && std::isdigit(text[at + 3]) != 0)
                text[at + 3] = char('1' + random() % 9);
        try {
            Snapshot snapshot;
            applyProbe(snapshot, std::make_shared<Probe>(parseProbeFile(text)));
            CHECK_THAT(probeText(snapshot, true), mentions("Constant cache"));
            ++reported;
        } catch (const ProbeError& error) {
            CHECK_THAT(error.what(), mentions("damaged"));
        }
    }
    CHECK(reported > 0);
}

TEST_CASE("a probe that cannot be saved says so")
{
    CHECK_THROWS_WITH(saveProbeFile("/no/such/folder/probe.json", {}), mentions("/no/such/folder/probe.json"));
}

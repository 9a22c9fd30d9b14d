#include "mapping.h"
#include "support/catch.h"
#include "support/files.h"

#include "core/saved/json_report.h"

#include <QThread>

#include <atomic>
#include <filesystem>
#include <fstream>
#include <sstream>

using namespace cuatlas;
using namespace cuatlas::test;
namespace fs = std::filesystem;

namespace {

std::string jsonOf(const Snapshot& snapshot)
{
    std::ostringstream text;
    writeJsonReport(text, snapshot);
    return text.str();
}

/// A report that takes several steps to read, since blanks may stand anywhere in JSON.
std::string longReport()
{
    std::string report = contentsOf(fixture("reports/format-1-probe.json"));
    return report.insert(report.find("\"modules\""), 4 << 20, ' ');
}

} // namespace

TEST_CASE("a file that a linker truncates or replaces while it is read gives one version's map, or says so")
{
    const TempFolder folder;
    const std::string contents = GENERATE(true, false) ? contentsOf(fixture("binaries/objects.a")) : longReport();
    const std::string other = contentsOf(fixture("binaries/whole.so"));
    const std::string how = GENERATE("truncated", "rewritten", "replaced", "removed");
    const auto change = [&](const std::string& path) {
        if (how == "truncated")
            fs::resize_file(path, 100);
        else if (how == "rewritten")
            std::ofstream(path, std::ios::binary) << other;
        else if (how == "replaced")
            fs::rename(folder.write("next", other), path);
        else
            fs::remove(path);
    };
    const Request request{.paths = {folder.path("input")}};
    std::vector<std::string> versions;
    for (const std::string& version : {contents, other}) {
        folder.write("input", version);
        versions.push_back(jsonOf(*mapOf(request)));
    }

    int noticed = 0;
    for (int step = 0, steps = 1; step < steps; ++step) {
        const std::string path = folder.write("input", contents);
        steps = 0;
        const auto changeAtTheStep = [&](const Progress&) { steps++ == step ? change(path) : void(); };
        const SnapshotPtr snapshot = analyze(request, {changeAtTheStep});
        steps += int(steps == step + 1);
        INFO(how << " at step " << step << ": " << unreadOf(*snapshot));
        if (std::ranges::count(versions, jsonOf(*snapshot)) == 0)
            CHECK_FALSE(snapshot->unread.empty());
        const std::string said = unreadOf(*snapshot);
        noticed += int(said.find("changed while it was being read") != std::string::npos);
    }
    CHECK(noticed > 0);
}

TEST_CASE("a header that is saved during the compiles is compiled again, until that has happened too often",
          "[toolkit]")
{
    const TempFolder temp;
    const auto save = [&](int size) { temp.write("size.h", "#define SIZE " + std::to_string(size) + "\n"); };
    save(1000);
    temp.write("a.cu", "#include \"size.h\"\n__constant__ char table[SIZE];\n");
    const int saves = GENERATE(1, 100);
    std::atomic<int> saved = 0;
    const Observer observer{.progress = [&](const Progress& progress) {
        if (progress.step.starts_with("Linking") && saved < saves)
            save(2000 + saved++);
    }};
    const SnapshotPtr snapshot = analyze({.paths = {temp.path("a.cu")},
                                          .settings = {.architectures = {Arch{80}}},
                                          .link = true,
                                          .details = Details::None},
                                         observer);
    CHECK(snapshot->isComplete() == (saves == 1));
    if (saves == 1)
        CHECK(moduleIn(*snapshot, "a.cu").userBank()->used == 2000);
    else
        CHECK_THAT(snapshot->unread.at(0).input + snapshot->unread.at(0).reason,
                   mentions("size.h") && mentions("keeps changing"));
}

TEST_CASE("a large input tells its progress, and a stop leaves the rest unread")
{
    const TempFolder folder;
    const int threads = QThread::idealThreadCount();
    std::string fatbins;
    for (int copy = 0; copy < 50 * threads; ++copy)
        fatbins += contentsOf(fixture("binaries/lz4.fatbin"));
    const bool isBinary = GENERATE(true, false);
    const Request request{.paths = {folder.write("large", isBinary ? fatbins : longReport())}};

    std::vector<Progress> steps;
    REQUIRE(analyze(request, {[&](const Progress& progress) { steps.push_back(progress); }})->unread.empty());
    CHECK(steps.back().done > steps.back().total / 2);

    const std::stop_source stop;
    int afterTheStop = 0;
    const auto stopOnTheWay = [&](const Progress& progress) {
        afterTheStop += int(stop.stop_requested());
        if (progress.total > 1)
            stop.request_stop();
    };
    CHECK(analyze(request, {stopOnTheWay}, stop.get_token()) == nullptr);
    CHECK(afterTheStop < threads);
}

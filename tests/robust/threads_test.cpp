#include "support/catch.h"

#include "core/pipeline/analyze.h"
#include "core/report/text_report.h"
#include "core/saved/json_report.h"
#include "support/elf_writer.h"
#include "support/files.h"
#include "support/toolkits.h"

#include <fmt/core.h>

#include <filesystem>
#include <sstream>

using namespace cuatlas;
using namespace cuatlas::test;

namespace {

/// Every path through the threads that read binaries: many files, many entries in one, a large one's scan and a wheel.
Request manyBinaries(const TempFolder& folder)
{
    std::string data;
    for (int copy = 0; copy < 20; ++copy)
        data += contentsOf(fixture("binaries/zstd.fatbin"));
    const SectionToWrite bulk{".debug_info", std::string(16 << 20, '\0'), SHT_PROGBITS, 0};
    folder.write("built/many.so",
                 elfWith(EM_X86_64, {{".nv_fatbin", data}, {".rodata", data}, {".ldata", data}, bulk}));
    folder.copy(fixture("binaries"), "built/fixtures");
    std::filesystem::remove(folder.path("built/fixtures/sample.cu"));
    std::filesystem::remove(folder.path("built/fixtures/second.cu"));
    mustRun({"cmake", "-E", "tar", "cf", "all.whl", "--format=zip", "built"}, folder.path());
    return {.paths = {folder.path("built"), folder.path("all.whl")}};
}

std::string jsonOf(const SnapshotPtr& snapshot)
{
    std::ostringstream out;
    writeJsonReport(out, *snapshot);
    return out.str();
}

std::string textOf(const SnapshotPtr& snapshot)
{
    std::ostringstream out;
    writeTextReport(out, *snapshot, true);
    return out.str();
}

} // namespace

TEST_CASE("binaries give the same map however the threads take turns", "[threads]")
{
    const TempFolder folder;
    const Request request = manyBinaries(folder);
    const NoToolkit none;
    std::size_t steps = 0;
    const SnapshotPtr first = analyze(request, {.progress = [&](const Progress&) { ++steps; }});
    CHECK(first->modules.size() > 160);
    CHECK(steps > first->modules.size());
    const SnapshotPtr second = analyze(request);
    CHECK(jsonOf(second) == jsonOf(first));
    CHECK(textOf(second) == textOf(first));
}

TEST_CASE("reading binaries can be stopped at any step", "[threads]")
{
    const TempFolder folder;
    const Request request = manyBinaries(folder);
    const NoToolkit none;
    int left = GENERATE(1, 10, 60, 125, 150, 200);
    std::stop_source stop;
    const auto countDown = [&](const Progress&) {
        if (--left == 0)
            stop.request_stop();
    };
    CHECK(analyze(request, {.progress = countDown}, stop.get_token()) == nullptr);
}

TEST_CASE("a project gives the same map from several compiles at once and from the cache", "[threads][toolkit]")
{
    const TempFolder folder;
    for (const std::string& name : numbered("part", 4))
        folder.write(name + ".cu", fmt::format("__constant__ int {0}[8]; __global__ void k{0}() {{}}", name));
    const Request request{.paths = {folder.path()}, .settings = {.architectures = {{80}, {90}}}, .link = true};
    for (int round = 0; round < 2; ++round) {
        const SnapshotPtr snapshot = analyze(request, {.progress = [](const Progress&) {}});
        CHECK(snapshot->modules.size() == 10);
        CHECK(snapshot->commands.front().cached == (round == 1));
    }
}

#include "program.h"
#include "reported.h"
#include "support/catch.h"

#include "support/files.h"
#include "support/schema.h"
#include "support/stand_in_gpu.h"

#include <algorithm>
#include <filesystem>

using namespace cuatlas::test;

namespace {

constexpr std::uint64_t mebibyte = 1 << 20;

struct Recorded {
    Ran ran;
    nlohmann::json report;

    const nlohmann::json& memory(std::size_t index = 0) const { return report.at("run").at("memory").at(index); }
};

Recorded recorded(const Words& command, Words start = {cuatlasProgram})
{
    const TempFolder folder;
    start.insert(start.end(), {"run", "-o", folder.path("run.json"), "--"});
    start.insert(start.end(), command.begin(), command.end());
    Recorded result{run(start)};
    if (std::filesystem::exists(folder.path("run.json")))
        result.report = nlohmann::json::parse(contentsOf(folder.path("run.json")));
    return result;
}

/// By function, or else by kind.
std::map<std::string, std::uint64_t> usesAt(const nlohmann::json& moment)
{
    std::map<std::string, std::uint64_t> sizes;
    for (const nlohmann::json& use : moment.at("uses"))
        sizes[use.value("function", use.at("kind").get<std::string>())] = use.at("size");
    return sizes;
}

} // namespace

TEST_CASE("a run counts each kernel's launches by shape", "[run][toolkit][cupti]")
{
    const Recorded it = recorded(onStandInGpu({"gpu0", "launches"}));
    CHECK(it.ran.status == 0);
    CHECK(it.ran.err.empty());
    CHECK(it.report["complete"] == true);
    // The last is of the second module's kernel of that name.
    CHECK(shapesIn(it.report, "tile") == "[16,16,1] 4096 5; [128,1,1] 100000 1; [64,1,1] 0 1");
    CHECK(it.report["modules"][1]["kernels"].dump().find("[64,1,1]") != std::string::npos);
    CHECK(launchesIn(it.report, "tile")[0]["grid"].dump() == "[5,1,1]");
    CHECK(launchesIn(it.report, "tile")[1]["opt_in_bytes"] == 100000);
    // Two nodes three times, and one plain launch. The capture itself launches nothing.
    CHECK(shapesIn(it.report, "step") == "[32,1,1] 0 7; [96,1,1] 0 1");
    CHECK(launchesIn(it.report, "step")[0]["in_graphs"] == 6);
    CHECK(launchesIn(it.report, "step")[1]["cluster"].dump() == "[2,1,1]");
    CHECK(shapesIn(it.report, "idle").empty());
    CHECK(schemaErrors(contentsOf(CUATLAS_SOURCE_DIR "/docs/report.schema.json"), it.report.dump()).empty());
}

TEST_CASE("a launch that the driver refuses is explained, and fails the check", "[run][toolkit][cupti]")
{
    const Recorded it = recorded(onStandInGpu({"gpu0", "refused"}));
    CHECK(it.ran.status == 0);
    const Ran checked = runCuatlas({"check", "-"}, {}, it.report.dump());
    CHECK(checked.status == 1);
    CHECK_THAT(checked.out,
               mentions("2 times with CUDA_ERROR_INVALID_VALUE: it asks for 2,048 threads a block") &&
                   mentions("49,153 bytes of shared memory (4,000 static and 45,153 dynamic), and without an opt-in"));
}

TEST_CASE("a run's peak adds up to the driver's count, by host function", "[run][toolkit][cupti]")
{
    // A desktop's memory is in the device's count, and is not the program's.
    const Recorded it = recorded(onStandInGpu({GENERATE("ALONE=1", "STAND_IN_DESKTOP=1"), "gpu0", "memory"}));
    const std::uint64_t stack = std::uint64_t(1024) * 132 * 2048;
    CHECK(it.memory()["peak"]["total"] == 552'402'944 + stack + (4 + 2 + 32 + 8 + 150) * mebibyte);
    CHECK(usesAt(it.memory()["peak"]) == std::map<std::string, std::uint64_t>{{"context", 552'402'944 - stack},
                                                                              {"stack", 2 * stack},
                                                                              {"globals", 4 * mebibyte},
                                                                              {"makeField", 150 * mebibyte},
                                                                              {"makeScraps", 3000},
                                                                              {"block_spare", 2 * mebibyte - 3000},
                                                                              {"makeScratch", 3 * mebibyte},
                                                                              {"pool_spare", 29 * mebibyte},
                                                                              {"makeArena", 8 * mebibyte},
                                                                              {"makeManaged", 0}});
    CHECK(it.memory()["timeline"].back()["total"] == it.memory()["peak"]["total"].get<std::uint64_t>() - 50 * mebibyte);
}

TEST_CASE("a neighbour's managed memory adds no more than the program's own", "[run][toolkit][cupti]")
{
    const auto peakWith = [](const char* variable) {
        return recorded(onStandInGpu({variable, "gpu0", "memory"})).memory()["peak"]["total"].get<std::uint64_t>();
    };
    CHECK(peakWith("STAND_IN_NEIGHBOUR=1") == peakWith("ALONE=1") + 6 * mebibyte);
}

TEST_CASE("where the driver cannot tell processes apart, the context is unknown", "[run][toolkit][cupti]")
{
    const Recorded it = recorded(onStandInGpu({"STAND_IN_DESKTOP=1", "STAND_IN_WITHOUT_NVML=1", "gpu0", "field"}));
    CHECK(it.memory()["counts_others"] == true);
    CHECK_FALSE(usesAt(it.memory()["peak"]).contains("context"));
    CHECK(usesAt(it.memory()["peak"])["unknown"] > 900 * mebibyte);
}

TEST_CASE("a failed allocation shows what held the memory", "[run][toolkit][cupti]")
{
    const bool givesUp = GENERATE(false, true);
    const Recorded it = recorded(onStandInGpu({"gpu0", "field", "too-much", "memory", givesUp ? "fail" : "launch"}));
    CHECK(it.ran.status == (givesUp ? 3 : 0));
    CHECK(it.ran.out == "asking gave 2\n");
    CHECK(it.memory()["failed_allocation"]["function"] == "wantTooMuch");
    CHECK(usesAt(it.memory()["failed_allocation"]["held"])["makeField"] == 10 * mebibyte);
    CHECK(runCuatlas({"check", "-"}, {}, it.report.dump()).status == (givesUp ? 1 : 0));
}

TEST_CASE("a run copes with threads, children, two GPUs, a reset and a kill", "[run][toolkit][cupti]")
{
    CHECK(shapesIn(recorded(onStandInGpu({"gpu0", "threads"})).report, "step") == "[32,1,1] 0 20000");

    const Recorded forked = recorded(onStandInGpu({"fork", "gpu0", "launch"}));
    CHECK(shapesIn(forked.report, "step") == "[32,1,1] 0 2");
    CHECK(forked.report["run"]["memory"].size() == 2);

    const Recorded two = recorded(onStandInGpu({"gpu0", "field", "gpu1", "field", "field"}));
    CHECK(two.memory(0)["device"] == 1);
    CHECK(usesAt(two.memory(0)["peak"])["makeField"] == 20 * mebibyte);
    CHECK(usesAt(two.memory(1)["peak"])["makeField"] == 10 * mebibyte);

    const Recorded reset = recorded(onStandInGpu({"gpu0", "field", "reset", "gpu0", "field", "field"}));
    CHECK(usesAt(reset.memory()["peak"])["makeField"] == 20 * mebibyte);
    CHECK_FALSE(usesAt(reset.memory()["peak"]).contains("unknown"));

    const Recorded killed = recorded(onStandInGpu({"gpu0", "field", "launch", "kill"}));
    CHECK(killed.report["run"]["signal"] == 9);
    CHECK(shapesIn(killed.report, "step") == "[32,1,1] 0 1");
}

TEST_CASE("a million launches take no memory", "[run][toolkit][cupti]")
{
    const Recorded it = recorded(onStandInGpu({"gpu0", "million"}));
    CHECK(shapesIn(it.report, "step") == "[32,1,1] 0 1001000");
    // In pages. A byte for each launch would be 245.
    CHECK(std::stoi(it.ran.out) < 64);
}

TEST_CASE("the program's own profiler comes first", "[run][toolkit][cupti]")
{
    const Recorded later = recorded(onStandInGpu({"gpu0", "launch", "profile", "launch"}));
    CHECK(later.ran.out == "subscribing gave 0\n");
    CHECK_THAT(later.ran.err, mentions("starts its own profiler"));
    CHECK(shapesIn(later.report, "step") == "[32,1,1] 0 1");
    CHECK(runCuatlas({"check", "-"}, {}, later.report.dump()).status == 2);

    const Recorded before = recorded(onStandInGpu({"profile", "gpu0", "launch"}));
    CHECK(before.ran.status == 0);
    CHECK(before.ran.err == "cuatlas: there is no map: a profiler is attached already, and CUPTI serves only one\n");
}

TEST_CASE("a map that cannot be saved is printed", "[run][toolkit][cupti]")
{
    Words arguments = onStandInGpu({"gpu0", "field"});
    arguments.insert(arguments.begin(), {"run", "-o", "/no/such/folder/run.json", "--"});
    const Ran ran = runCuatlas(arguments);
    CHECK(ran.status == 0);
    CHECK_THAT(ran.err, mentions("makeField") && mentions("/no/such/folder/run.json"));
}

TEST_CASE("cuatlas-probe records a run too", "[run][toolkit][cupti]")
{
    const Recorded it = recorded(onStandInGpu({"gpu0", "launch", "fail"}), {CUATLAS_BIN_DIR "/cuatlas-probe"});
    CHECK(it.ran.status == 3);
    CHECK(shapesIn(it.report, "step") == "[32,1,1] 0 1");
}

TEST_CASE("without a map, the program still runs, and one line says why", "[run]")
{
    using Row = std::pair<const char*, const char*>;
    const auto [variable, cause] = GENERATE(Row{"PLAIN=1", "used no GPU"}, Row{"TMPDIR=/no/such/folder", "set TMPDIR"},
                                            Row{"CUDA_INJECTION64_PATH=theirs.so", "another tool is attached"});
    const Ran ran =
        run({"env", variable, cuatlasProgram, "run", "--", "sh", "-c", "cat; echo \"$0\"; exit 7", "a é"}, {}, "in\n");
    CHECK(ran.status == 7);
    CHECK(ran.out == "in\na é\n");
    CHECK_THAT(ran.err, mentions(cause));
    CHECK(std::ranges::count(ran.err, '\n') == 1);
}

TEST_CASE("a run with no map leaves no earlier report to pass in its place", "[run]")
{
    const TempFolder folder;
    const std::string saved = folder.write("run.json", contentsOf(fixture("run/solver.json")));
    CHECK(runCuatlas({"check", saved}).status == 0);
    CHECK(runCuatlas({"run", "-o", saved, "--", "true"}).status == 0);
    CHECK(runCuatlas({"check", saved}).status == 2);
}

TEST_CASE("run is a command only with dashes", "[run]")
{
    const TempFolder folder;
    folder.write("run/note.txt", "");
    CHECK_THAT(runCuatlas({"run"}, folder.path()).err, mentions("no display"));
    CHECK_THAT(runCuatlas({"run", "./solver"}, folder.path("run")).err, mentions("after --"));
    CHECK(runCuatlas({"run", "--"}).status == 2);
}

// Both were recorded on an H100, from solver.cu there.
TEST_CASE("a saved run opens in every format, and saves as it was", "[run]")
{
    const std::string saved = fixture("run/solver-failed.json");
    const std::string again = mustRun({cuatlasProgram, "report", saved, "--format", "json"});
    CHECK(nlohmann::json::parse(again)["run"] == nlohmann::json::parse(contentsOf(saved))["run"]);
    CHECK(runCuatlas({"report", "-", "--format", "json"}, {}, again).out == again);
    for (const char* format : {"text", "markdown", "html", "svg"})
        CHECK_THAT(runCuatlas({"report", saved, "--format", format}).out,
                   mentions("Out of device memory") && mentions("makeField"));
    CHECK_THAT(runCuatlas({"report", saved}).out, mentions("never launched") && mentions("10 in graphs"));

    nlohmann::json damaged = nlohmann::json::parse(again);
    damaged["run"]["memory"][0]["peak"]["total"] = 1;
    CHECK_THAT(runCuatlas({"report", "-"}, {}, damaged.dump()).err, mentions("do not add up"));
}

TEST_CASE("saved runs are compared, and held against budgets", "[run]")
{
    const TempFolder folder;
    const std::string before = fixture("run/solver.json");
    nlohmann::json grown = nlohmann::json::parse(contentsOf(before));
    nlohmann::json& peak = grown["run"]["memory"][0]["peak"];
    peak["total"] = peak["total"].get<std::uint64_t>() + mebibyte;
    peak["uses"][0]["size"] = 2049 * mebibyte;
    const std::string after = folder.write("after.json", grown.dump());
    CHECK_THAT(runCuatlas({"diff", before, after}).out,
               mentions("Peak device memory grew by 1,048,576 bytes") && mentions("solver::makeField"));
    CHECK_THAT(runCuatlas({"diff", before, before}).out, mentions("No difference"));
    CHECK_THAT(runCuatlas({"diff", before, fixture("run/solver-failed.json")}).out, mentions("1 failed allocation"));
    CHECK(runCuatlas({"check", before, fixture("run/solver-failed.json")}).status == 1);

    const auto checked = [&](const std::string& budget, const std::string& input) {
        return runCuatlas({"check", input, "--budget", folder.write("budget.toml", budget)});
    };
    CHECK(checked("max_device_memory = '5 GiB'", after).status == 0);
    CHECK_THAT(checked("max_device_memory = '4 GiB'", after).out, mentions("Largest: solver::makeField"));
    CHECK(checked("baseline = '" + before + "'\nmax_device_memory_growth = '1 MiB'", after).status == 0);
    CHECK(checked("baseline = '" + before + "'\nmax_device_memory_growth = 1048575", after).status == 1);
    CHECK(checked("max_device_memory = '4 GiB'", fixture("binaries/whole.so")).status == 2);
    // 115,456 dynamic and 272 static bytes leave room for one block of 256 threads, of 2,048.
    CHECK(checked("min_occupancy = '12.5%'", after).status == 0);
    CHECK_THAT(checked("min_occupancy = '13%'", after).out,
               mentions("16 bytes less shared memory gives one more block"));
    CHECK(checked("min_occupancy = 13", after).status == 2);
}

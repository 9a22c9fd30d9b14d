#include "program.h"
#include "support/catch.h"
#include "support/files.h"
#include "support/schema.h"

using namespace cuatlas::test;

namespace {

std::string adviceOn(const std::string& name, const Words& arguments)
{
    const Ran ran = runCuatlas(arguments, fixture("advice/" + name));
    INFO(ran.err);
    REQUIRE(ran.status == 0);
    return ran.out;
}

/// It knows sm_60.
std::string oldestToolkit()
{
    return std::ranges::min(allToolkits(), {}, &TestToolkit::version).folder;
}

const std::string settingsSource = R"(
struct Light { char on; double power; char kind; };
struct Scene { Light lights[COUNT]; unsigned dim : 3, hue : 9; union { float f; char c; }; };
__constant__ Scene scene;
struct Tile { float rows[32][33]; };
__global__ void shade(float* out, Light sun, int n) {
    __shared__ Tile tile;
    tile.rows[n][threadIdx.x] = sun.power;
    __syncthreads();
    out[n] = scene.lights[threadIdx.x].power + tile.rows[threadIdx.x][n];
}
)";

} // namespace

TEST_CASE("the fix moves the user's table that gains by it", "[advice][toolkit]")
{
    CHECK_THAT(adviceOn("cure-moves-wrong-table", {"report", "k.cu"}), mentions("    Make scattered __device__"));

    const std::string library = adviceOn("library-constant", {"report", "k.cu", "--", "-isystem", "sys"});
    CHECK_THAT(library, mentions("    Make mine __device__") && !mentions("Make lib_buffer") &&
                            mentions("lib_buffer (32,768 B) belongs to a library, in lib.h:1"));
    CHECK_THAT(adviceOn("curand-advice", {"report", "only.cu"}),
               mentions("[curand-tables]") && !mentions("Include it"));
}

TEST_CASE("a patch spares a table that assembly reads, and keeps comments with their lines", "[advice][toolkit]")
{
    CHECK_THAT(adviceOn("try-ld-const", {"try", "a.cu"}),
               mentions("\n+__device__ float a[10000];\n __constant__ float b[7000];\n"));
    const Ran forced = runCuatlas({"try", "--move", "b", "a.cu"}, fixture("advice/try-ld-const"));
    CHECK(forced.status != 0);
    CHECK_THAT(forced.out, !mentions("Proven"));

    CHECK_THAT(adviceOn("try-comments", {"try", "a.cu"}),
               mentions("\n+__constant__ char f;         // the flag\n") && mentions(" float4 a[2048]; // spheres\n"));
}

TEST_CASE("copies that waste memory, miss their reader or pass the end are found", "[advice][toolkit]")
{
    CHECK_THAT(adviceOn("global-copies-unreported", {"report", "."}),
               mentions("grid has 4 copies of 32,768 bytes") && mentions("those of a.cu, b.cu and c.cu"));
    CHECK_THAT(adviceOn("private-copy", {"report", "."}),
               mentions("writes that of set.cu at set.cu:4, while amplify reads that of use.cu"));
    CHECK_THAT(adviceOn("copy-past-symbol", {"report", "weights.cu"}),
               mentions("weights.cu:9 copies up to byte 19,208 of weights, which has 392 bytes"));

    const TempFolder folder;
    folder.write("gain.cuh", "__constant__ int gain[4];\n");
    for (const std::string name : {"a", "b"})
        folder.write(name + ".cu", "#include \"gain.cuh\"\n__global__ void " + name +
                                       "(int* o) { *o = gain[1]; }\nvoid set_" + name +
                                       "(int* g, int n) { cudaMemcpyToSymbol(gain, g, 8, 8); "
                                       "cudaMemcpyToSymbol(gain, g, 400 * n); }\n");
    CHECK_THAT(runCuatlas({"report", folder.path()}).out,
               mentions("Fits") && !mentions("[private-copy]") && !mentions("[copy-past-symbol]"));
}

TEST_CASE("a parameter overflow names its fields or captures, and what lifts the limit", "[advice][toolkit]")
{
    CHECK_THAT(adviceOn("argument-struct-fields",
                        {"report", "axpy.cu", "--toolkit", oldestToolkit(), "--arch", "sm_60,sm_80"}),
               mentions("x (1,600 B), y (1,600 B), z (1,600 B), coeff (512 B) and n (4 B)") &&
                   mentions("4  +5,316    padding") && mentions("drop sm_60"));
    CHECK_THAT(adviceOn("lambda-expression-capture", {"report", "contract.cu", "--toolkit", oldestToolkit(), "--arch",
                                                      "sm_60", "--", "--extended-lambda"}),
               mentions("lambda at contract.cu:20") &&
                   mentions("captures e (4,112 B, of which e.right.c has 4,096) and out (16 B)"));
}

TEST_CASE("a library's kernel that overflows leads to the user's type and call", "[advice][toolkit]")
{
    CHECK_THAT(adviceOn("cub-wide-value", {"report", "sort.cu", "--arch", "sm_75"}),
               mentions("your Splat of 224 bytes (sort.cu:2)") && mentions("SortPairs at sort.cu:7"));
}

TEST_CASE("a scattered read and a small frame are explained where all fits", "[advice][toolkit]")
{
    CHECK_THAT(adviceOn("divergent-constant-read", {"report", "tone.cu", "--arch", "sm_80"}),
               mentions("at each thread's own index, at tone.cu:5") && mentions("Make gamma8 __device__"));
    CHECK_THAT(adviceOn("small-frame-vram", {"report", "fit.cu", "--arch", "sm_90"}),
               mentions("216,268,800 bytes") && mentions("w (800 B, fit.cu:3)") && mentions("reserves anyway"));
}

TEST_CASE("fields reach each format, survive saving, and are named by a diff", "[advice][toolkit]")
{
    const TempFolder folder;
    folder.write("a.cu", settingsSource);
    const auto report = [&](Words arguments, const std::string& count) {
        arguments.insert(arguments.begin(), {"report", "a.cu", "--arch", "sm_80"});
        arguments.insert(arguments.end(), {"--", "-DCOUNT=" + count});
        return runCuatlas(arguments, folder.path()).out;
    };
    const std::string saved = report({"--format", "json"}, "2000");
    CHECK(schemaErrors(contentsOf(CUATLAS_SOURCE_DIR "/docs/report.schema.json"), saved).empty());
    CHECK_THAT(saved, mentions("\"bit_offset\"") && mentions("\"per_thread\"") && mentions("\"rows\""));
    CHECK(runCuatlas({"report", folder.write("old.json", saved), "--format", "json"}).out == saved);

    CHECK_THAT(report({"--all"}, "2000"), mentions("lights: Light[2000]") && mentions("sun: Light"));
    CHECK_THAT(report({"--format", "csv"}, "2000"), mentions(".lights[].power at 8: 8 B"));
    CHECK_THAT(report({"--all", "--details", "none"}, "2000"), !mentions("lights"));

    CHECK_THAT(report({}, "3000"), mentions("Light takes 24 bytes, and would take 16") &&
                                       mentions("power, on and kind") && mentions("Split out scene.lights"));
    folder.write("new.json", report({"--format", "json"}, "3000"));
    CHECK_THAT(runCuatlas({"diff", "old.json", "new.json"}, folder.path()).out, mentions(".lights"));
}

TEST_CASE("a binary has fields where it was built with -G", "[advice][toolkit]")
{
    const TempFolder folder;
    folder.write("a.cu", settingsSource);
    for (const TestToolkit& toolkit : allToolkits()) {
        CAPTURE(toolkit.version);
        mustRun({toolkit.nvcc(), "-arch=sm_80", "-DCOUNT=20", "-G", "-c", "a.cu", "-o", "debug.o"}, folder.path());
        CHECK_THAT(runCuatlas({"report", "--all", "debug.o"}, folder.path()).out,
                   mentions("lights: Light[20]") && mentions("sun: Light") && mentions("rows: float[32][33]"));
    }
}

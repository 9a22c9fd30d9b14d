#include "program.h"
#include "support/catch.h"
#include "support/files.h"
#include "support/schema.h"

#include <fmt/format.h>

using namespace cuatlas::test;

namespace {

std::string adviceOn(const std::string& name, const Words& arguments)
{
    const Ran ran = runCuatlas(arguments, fixture("advice/" + name));
    INFO(ran.err);
    REQUIRE(ran.status == 0);
    return ran.out;
}

std::string reportOf(const std::string& source, const Words& flags = {})
{
    const TempFolder folder;
    Words arguments{"report", folder.write("a.cu", source), "--arch", "sm_80", "--"};
    arguments.insert(arguments.end(), flags.begin(), flags.end());
    return runCuatlas(arguments).out;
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

TEST_CASE("a table stays where a pointer to it counts on constant memory", "[advice][toolkit]")
{
    const std::string use =
        GENERATE("const float* p = tab + threadIdx.x; __builtin_assume(__isConstant(p)); *o = *p + other[3];",
                 "const float* p = &tab[threadIdx.x]; *o = (__isConstant(p) ? *p : 0) + other[3];",
                 R"(slot[0] = tab; asm("{.reg .u64 t; cvta.to.const.u64 t, %1; ld.const.f32 %0, [t];}"
               : "=f"(*o) : "l"(slot[threadIdx.x])); *o += other[3] + tab[threadIdx.x];)");
    CHECK_THAT(reportOf("__constant__ float tab[12000];\n__constant__ float other[6000];\n"
                        "__global__ void k(float* o, const float** slot) {" +
                        use + "}"),
               mentions("tab (48,000 B) must stay") && mentions("    Make other __device__"));
}

TEST_CASE("a struct's advice goes by the field that is read", "[advice][toolkit]")
{
    const std::string source = R"(
struct Params { int n; float coef[16]; float bias[4]; float table[SIZE]; };
__constant__ Params p;
__global__ void k(float* o) {
    float s = o[threadIdx.x];
    for (int i = 0; i < p.n; ++i) s = s * p.coef[i & 15] + 1;
    o[threadIdx.x] = s + ONCE;
})";
    CHECK_THAT(reportOf(source, {"-DSIZE=17000", "-DONCE=p.table[blockIdx.x]"}),
               mentions("    Split out p.table (68,000 bytes)") && mentions("may be slower"));
    CHECK_THAT(reportOf(source, {"-DSIZE=1000", "-DONCE=p.table[threadIdx.x]"}),
               mentions("k reads p.table (4,000 bytes)") && mentions("    Split out p.table as"));
    CHECK_THAT(reportOf(source, {"-DSIZE=1000", "-DONCE=p.bias[threadIdx.x%4]"}),
               mentions("Fits") && !mentions("[scattered-constant-read]"));
}

TEST_CASE("a call through a pointer hides only the reads of its own kernel", "[advice][toolkit]")
{
    CHECK_THAT(reportOf(R"(__constant__ float gain[4], coef[256];
__device__ float scaled(float x) { return x * gain[1]; }
__device__ float same(float x) { return x; }
__device__ float (*ways[2])(float) = {scaled, same};
__global__ void before(float* o, int n) { *o = ways[n](*o); }
__global__ void k(float* o) { *o = coef[3]; }
__global__ void after(float* o, int n) { *o = ways[n](o[1]); })"),
               mentions("coef  (a.cu:1, read at a fixed index)") &&
                   mentions("gain  (a.cu:1, read at an index of unknown"));
}

TEST_CASE("a header's helper writes only the copies of the files that call it", "[advice][toolkit]")
{
    const auto [hostCode, warns] =
        GENERATE(table<std::string, bool>({{"", true},
                                           {"void b(float* h) { upload(h); }", false},
                                           {"void b(void** p) { cudaGetSymbolAddress(p, c); }", false},
                                           {"template <class T> void put(T& to, float* h) { cudaMemcpyToSymbol(to, h, "
                                            "4); } void b(float* h) { put(c, h); }",
                                            false}}));
    const TempFolder folder;
    folder.write("t.h", "static __constant__ float c[64];\n"
                        "static inline void upload(float* h) { if (h) { cudaMemcpyToSymbol(c, h, sizeof(c)); } }\n");
    folder.write("a.cu", "#include \"t.h\"\nvoid a(float* h) { upload(h); }\n");
    folder.write("b.cu", "#include \"t.h\"\n__global__ void k(float* o) { *o = c[1]; }\n" + hostCode);
    CAPTURE(hostCode);
    const std::string report = runCuatlas({"report", folder.path()}).out;
    CHECK_THAT(report, mentions("Fits"));
    CHECK((report.find("[private-copy]") != std::string::npos) == warns);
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
        folder.write(name + ".cu", fmt::format("#include \"gain.cuh\"\n"
                                               "__global__ void {0}(int* o) {{ *o = gain[1]; }}\n"
                                               "void set_{0}(int* g, int n) {{ cudaMemcpyToSymbol(gain, g, 8, 8); "
                                               "cudaMemcpyToSymbol(gain, g, 400 * n); }}\n",
                                               name));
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
    CHECK_THAT(reportOf(R"(#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
struct Mat { float a[9000]; };
void go(int* o, Mat m) { thrust::for_each(thrust::device, o, o + 9, [=] __device__(int& i) { i = m.a[i]; }); })",
                        {"--extended-lambda"}),
               mentions("your lambda at a.cu:4, which captures m (36,000 B)") && !mentions("at line "));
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

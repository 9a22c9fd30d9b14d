#include "program.h"
#include "reported.h"
#include "support/catch.h"

#include "core/base/text.h"
#include "support/files.h"
#include "support/schema.h"

#include <fmt/core.h>

#include <sstream>

using namespace cuatlas::test;

namespace {

const std::string launchPreamble = R"(#include <cstdio>
#include <vector>
#define MUST(call) if ((call) != cudaSuccess) exit(1)
#define OPT_IN(kernel, bytes) cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes)
extern __shared__ float more[];
__global__ void k(float* o) { *o = more[threadIdx.x]; }
static __global__ void own(float* o) { *o = more[threadIdx.x]; }
float* o;
bool hasRoom();
)";

nlohmann::json parsedReport(Words arguments)
{
    arguments.insert(arguments.begin(), {cuatlasProgram, "report", "--format", "json"});
    return nlohmann::json::parse(mustRun(arguments));
}

/// As Triton leaves a variant. The figures are those that Triton 3.6 gave for tests/gpu/programs.py.
void addTritonVariant(const TempFolder& folder, const std::string& key, int warps, int stages, int shared)
{
    const std::string ptx = folder.write(key + "/product.ptx", fmt::format(R"(.version 8.0
.target sm_90
.address_size 64
.visible .entry product() .reqntid {} {{ ret; }})",
                                                                           32 * warps));
    mustRun({defaultToolkit().nvcc(), "-cubin", "-arch=sm_90", ptx, "-o", folder.path(key + "/product.cubin")});
    folder.write(key + "/product.ttir", "");
    folder.write(
        key + "/product.json",
        nlohmann::json{{"name", "product"}, {"num_warps", warps}, {"num_stages", stages}, {"shared", shared}}.dump());
}

} // namespace

TEST_CASE("the verdict on 240 launches in a source is the driver's", "[launch][toolkit]")
{
    const nlohmann::json report = parsedReport({"--arch", "sm_90", "--details", "findings", fixture("run/limits.cu")});
    std::istringstream answers(contentsOf(fixture("run/limits-on-h100.txt")));
    int count = 0;
    for (std::string number, answer; answers >> number >> answer; ++count) {
        const std::vector<nlohmann::json> launches = launchesIn(report, "<" + number + ",");
        CAPTURE(number);
        REQUIRE(launches.size() == 1);
        CHECK(launches[0]["outcome"] == (answer == "cudaSuccess" ? "works" : "fails"));
    }
    CHECK(count == 240);
    CHECK(schemaErrors(contentsOf(CUATLAS_SOURCE_DIR "/docs/report.schema.json"), report.dump()).empty());
}

TEST_CASE("a launch's constants come from the compiler, in each toolkit", "[launch][toolkit][releases]")
{
    const TempFolder folder;
    const std::string source = folder.write("a é.cu", launchPreamble + R"(struct Cell { double v[3]; };
namespace grid { template <int N, class T>
__global__ void tile(T* cells,
                     int count = 0)
{
    cells[count] = {};
} }
namespace { __global__ void hidden() {} }
__global__ void sized(float*) {}
__global__ void byCall(float*) {}
template <class F> __global__ void apply(F f) { f(); }
template <int N> void start() { constexpr dim3 block(N, 4); grid::tile<N, Cell><<<1, block, N * sizeof(Cell)>>>(nullptr); }
void all(int n, cudaStream_t stream) {
    start<16>(); start<32>();
    hidden<<<n, 96, 0, stream>>>();
    sized<<<1, n, n * 4>>>(o);
    float* p = o; apply<<<1, 7>>>([=] __device__() { *p = 1; });
    void* arguments[]{&o}; cudaLaunchKernel((void*)byCall, 1, 48, arguments, 12, stream);
})");
    for (const TestToolkit& toolkit : allToolkits()) {
        CAPTURE(toolkit.version);
        const nlohmann::json report =
            parsedReport({"--toolkit", toolkit.folder, "--arch", "sm_80", source, "--", "--extended-lambda",
                          "--default-stream", toolkit.version == 122 ? "legacy" : "per-thread"});
        CHECK(shapesIn(report, "tile<16") == "[16,4,1] 384 null");
        CHECK(shapesIn(report, "tile<32") == "[32,4,1] 768 null");
        CHECK(shapesIn(report, "hidden") == "[96,1,1] 0 null");
        CHECK(shapesIn(report, "sized") == "null null null");
        CHECK(shapesIn(report, "apply") == "[7,1,1] 0 null");
        CHECK(shapesIn(report, "byCall") == "[48,1,1] 12 null");
        CHECK(launchesIn(report, "hidden").at(0)["line"] == 24);
        CHECK(launchesIn(report, "hidden").at(0)["file"] == source);
    }
}

TEST_CASE("a launch that cannot succeed is an error, and one that correct code may have is not", "[launch][toolkit]")
{
    const auto [code, archs, status, words] = GENERATE(table<const char*, const char*, int, const char*>({
        {"void run() { k<<<1, 2048, 300000>>>(o); }", "", 1,
         "2,048 threads a block, and the limit is 1,024; also 300,000"},
        {"int main(int n, char**) { MUST(cudaMalloc(&o, 4)); for (int i = 0; i < n; ++i) k<<<1, 1025>>>(o); }", "", 1,
         "1,025"},
        {"int main(int n, char**) { std::vector<float> v(n); if (!malloc(n)) abort(); k<<<1, 1025>>>(v.data()); }", "",
         1, "1,025"},
        {"int main() { k<<<1, 32, 60000>>>(o); OPT_IN(k, 60000); }", "sm_80", 1, "without an opt-in"},
        {"int main() { k<<<1, 32, 49153>>>(o); }", "sm_80", 1, "without an opt-in"},
        {"void run() { own<<<1, 32, 49153>>>(o); }", "sm_80", 1, "without an opt-in"},
        {"void run() { MUST(OPT_IN(k, 150000)); k<<<1, 32, 150000>>>(o); }", "sm_86", 1, "it fits on sm_80"},
        {"void run() { OPT_IN(k, 60000); k<<<1, 32, 60001>>>(o); }", "sm_80", 1, "it opted in to 60,000"},

        {"void run() { k<<<1, 32, 49153>>>(o); }", "sm_80", 0, "The opt-in may be in another file"},
        {"void allow(void*); void run() { allow((void*)own); own<<<1, 32, 49153>>>(o); }", "sm_80", 0, "another file"},
        {"void run() { if (hasRoom()) k<<<1, 2048>>>(o); }", "", 0, "A test at run time"},
        {"void run() { if (!hasRoom()) exit(1); k<<<1, 2048>>>(o); }", "", 0, "A test at run time"},
        {"__noinline__ void big() { k<<<1, 2048>>>(o); } void run() { if (hasRoom()) big(); }", "", 0,
         "A test at run time"},
        {"void run() { if (OPT_IN(k, 150000) == cudaSuccess) k<<<1, 32, 150000>>>(o); }", "sm_86", 0,
         "A test at run time"},
        {"void run() { OPT_IN(k, 150000); k<<<1, 32, 150000>>>(o); }", "sm_80,sm_86", 0, "only for a larger GPU"},
        {"int most(); void run() { if (most() < 2048) throw 1; k<<<1, 2048>>>(o); }", "", 0, "A test at run time"},
        {"void need(int); int main() { int n; cudaDeviceGetAttribute(&n, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0); "
         "need(n); OPT_IN(k, 150000); k<<<1, 32, 150000>>>(o); }",
         "sm_80,sm_86", 0, "only for a larger GPU"},
        {"int main() { OPT_IN(k, 150000); k<<<1, 32, 150000>>>(o); }", "", 0, "only for a larger GPU"},

        {"void init() { OPT_IN(own, 60000); } void run() { own<<<1, 32, 60000>>>(o); }", "sm_80", 0,
         "0 + 60,000 dynamic"},
        {"void init(int n) { OPT_IN(own, n); } void run() { own<<<1, 32, 60000>>>(o); }", "sm_80", 0,
         "0 + 60,000 dynamic"},
        {"void run(int n) { k<<<1, 32, n>>>(o); }", "sm_80", 0,
         "at most 49,152 bytes of dynamic shared memory, or 166,912"},
    }));
    CAPTURE(code, archs);
    const TempFolder folder;
    Words arguments{"check", folder.write("k.cu", launchPreamble + code)};
    if (*archs != '\0')
        arguments.insert(arguments.end(), {"--arch", archs});
    const Ran checked = runCuatlas(arguments);
    CHECK(checked.status == status);
    arguments.front() = "report";
    const std::string report = runCuatlas(arguments).out;
    CHECK_THAT(report, mentions(words));
    CHECK(cuatlas::contains(checked.out, "[launch-may-fail]") == cuatlas::contains(report, "[launch-may-fail]"));
}

TEST_CASE("an opt-in and a launch can be in other files than their kernel", "[launch][toolkit]")
{
    const TempFolder folder;
    folder.write("kernel.cu", launchPreamble);
    folder.write("main.cu", "__global__ void k(float*);\nint main() { k<<<1, 32, 60000>>>(nullptr); }\n");
    folder.write("Makefile", "app: kernel.cu main.cu\n\tnvcc -arch=sm_80 kernel.cu main.cu -o app\n");
    CHECK_THAT(runCuatlas({"check", folder.path()}).out, mentions("main.cu:2: error: k in kernel.cu"));
    folder.write("setup.cpp",
                 "void setUp() { cudaFuncSetAttribute(k, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000); }\n");
    CHECK(runCuatlas({"check", folder.path()}).status == 0);
}

TEST_CASE("registers are a finding only where a launch could hit them", "[launch][toolkit]")
{
    const TempFolder folder;
    const auto reportWith = [&](const std::string& threads) {
        return runCuatlas({"report", "--arch", "sm_80", folder.write("k.cu", R"(__global__ void k(volatile float* o) {
    float v[150];
#pragma unroll
    for (int i = 0; i < 150; ++i) v[i] = o[i];
#pragma unroll
    for (int i = 0; i < 150; ++i) o[i] = v[i];
}
void run(float* o, int n) { k<<<1, )" + threads + ">>>(o); }")})
            .out;
    };
    CHECK_THAT(reportWith("n"), mentions("[registers-cap-block]"));
    CHECK_THAT(reportWith("384"), !mentions("[registers-cap-block]") && !mentions("[launch-"));
    CHECK_THAT(reportWith("385"), mentions("registers allow 384"));
}

TEST_CASE("Triton's cache shows each variant, and advises in Triton's words", "[launch][toolkit]")
{
    const TempFolder folder;
    addTritonVariant(folder, "triton/0/SMALLKEY", 4, 3, 49152);
    addTritonVariant(folder, "triton/0/LARGEKEY", 8, 3, 196608);
    CHECK(runCuatlas({"check", folder.path()}).status == 0);
    CHECK_THAT(runCuatlas({"report", folder.path()}).out,
               mentions("product, 4 warps, 3 stages [SMALLK] (sm_90): fits every GPU") &&
                   mentions("fits sm_90, sm_100"));
    CHECK(parsedReport({folder.path()})["modules"][0]["kernels"][0]["required_block"].dump() == "[256,1,1]");
    CHECK(parsedReport({folder.path("triton/0/LARGEKEY/product.ptx")})["modules"][0]["kernels"][0]["launch_bound"] ==
          256);

    addTritonVariant(folder, "triton/0/HUGEKEY", 8, 5, 327680);
    const Ran checked = runCuatlas({"check", folder.path()});
    CHECK(checked.status == 1);
    CHECK_THAT(checked.out, mentions("327,680") && mentions("num_stages") && !mentions("__launch_bounds__"));

    folder.write(GENERATE("triton/0/HUGEKEY/product.json", "triton/0/HUGEKEY/product.cubin"),
                 "{\"num_warps\": 8, \"sha");
    CHECK(runCuatlas({"check", folder.path()}).status == 2);
}

TEST_CASE("CuPy's cache opens, also where it keeps the sources", "[launch][toolkit]")
{
    const TempFolder folder;
    const TempFolder cache;
    const std::string key = "ca3b0a6882a33b6182094f331b05a9fc7e429c11";
    mustRun(
        {defaultToolkit().nvcc(), "-cubin", "-arch=sm_90", fixture("run/kernels.cu"), "-o", folder.path("k.cubin")});
    cache.write(key + ".cubin", key + contentsOf(folder.path("k.cubin")));
    cache.write(key + ".cubin.cu", "#include <cupy/carray.cuh>\n");
    const nlohmann::json report = parsedReport({cache.path()});
    CHECK(report["complete"] == true);
    CHECK(report["modules"][0]["name"] == "tile +2 [ca3b0a]");
    CHECK(report["modules"][0]["regions"] == parsedReport({folder.path("k.cubin")})["modules"][0]["regions"]);
}

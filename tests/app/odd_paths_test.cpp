#include "program.h"
#include "support/catch.h"
#include "support/files.h"

using namespace cuatlas::test;

namespace {

// The second is made of all that nvcc lets through to its shell.
const Words oddNames{"-o it's é日", "\"q\" $HOME `echo x` $(echo y),\\"};

} // namespace

TEST_CASE("built files, reports and budgets may have any name")
{
    const TempFolder folder;
    const std::string name = GENERATE(from_range(oddNames));
    folder.write(name + ".so", contentsOf(fixture("binaries/whole.so")));
    folder.write(name + ".toml", "baseline = '''" + name + ".json'''\nmax_constant_growth = 0\n");
    const auto status = [&](const Words& words) { return runCuatlas(words, folder.path()).status; };
    CHECK(status({"report", name + ".so", "-o", name + ".json"}) == 0);
    CHECK(status({"check", name + ".so", "--budget", name + ".toml", "-o", name + ".sarif"}) == 0);
    CHECK(status({"what-if", "--remove", "lens", name + ".json"}) == 0);
    CHECK(status({"compare", name + ".so"}) == 0);
    CHECK(runCuatlas({"diff", name + ".json", name + ".so"}, folder.path()).out.starts_with("No difference"));
}

TEST_CASE("a name that is not UTF-8 is refused as that")
{
    const Ran ran = run({"sh", "-c", "exec \"$0\" report \"$(printf 'caf\\351.o')\"", cuatlasProgram});
    CHECK(ran.status == 2);
    CHECK_THAT(ran.err, mentions("is not UTF-8"));
}

TEST_CASE("sources may have any name, in every command", "[toolkit]")
{
    const TempFolder folder;
    const std::string name = GENERATE(from_range(oddNames));
    const std::string header = folder.write(name + "/include/tables.h", "__constant__ float lut[16448];\n");
    folder.write(name + "/src/beside.h", "#include \"tables.h\"\n");
    folder.write(name + "/src/" + name + ".cu",
                 "#include \"beside.h\"\n__global__ void k(float* p) { p[0] = lut[threadIdx.x]; }\n");
    const auto before = fingerprint(folder.path());
    const auto outOf = [&](Words words) {
        words.insert(words.end(), {"--toolkit", defaultToolkit().folder, "--arch", "sm_80", name});
        const Ran ran = runCuatlas(words, folder.path());
        INFO(ran.err);
        CHECK(ran.status != 2);
        return ran.out;
    };
    // ptxas: 0x10100 bytes, 0x10000 max.
    CHECK(outOf({"report"}).starts_with("Does not fit: 256 bytes over"));
    CHECK_THAT(outOf({"check"}), mentions(header + ":1: error: "));
    CHECK(outOf({"diff", name}).starts_with("No difference"));
    CHECK_THAT(outOf({"what-if", "--resize", "lut=65536"}), mentions("0 of 65,536 bytes free"));
    CHECK_THAT(outOf({"compare"}), mentions("256"));
    CHECK_THAT(outOf({"try"}), mentions("+__device__ float lut[16448];"));
    CHECK(fingerprint(folder.path()) == before);
}

TEST_CASE("objects may have any name in a device link", "[toolkit]")
{
    const TempFolder folder;
    Words plain{"report", "--link"};
    Words odd = plain;
    for (std::size_t index = 0; index < 2; ++index) {
        plain.push_back(fixture(index == 0 ? "binaries/sample.o" : "binaries/second.o"));
        odd.push_back(oddNames[index] + ".o");
        folder.write(odd.back(), contentsOf(plain.back()));
    }
    const Ran ran = runCuatlas(odd, folder.path());
    CHECK(ran.err.empty());
    CHECK_THAT(ran.out, mentions("device link (sm_80), read from compiled code"));
    CHECK(runCuatlas(plain).out.starts_with(ran.out.substr(0, ran.out.find('\n'))));
}

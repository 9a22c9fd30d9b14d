#include "sample.h"

#include <filesystem>

using namespace cuatlas::test;
namespace fs = std::filesystem;

namespace {

/// A project whose compile only a run of its recipes shows.
struct Scripted : Sample {
    explicit Scripted(const std::string& recipe, const std::string& rules = {})
    {
        write("a.cu", tableSource("a", "N"));
        write("Makefile", "all:\n\t" + recipe + "\n\tnvcc -DN=`echo 100` -c a.cu\n" + rules);
    }
};

} // namespace

TEST_CASE("a recipe writes neither into the project nor beside it", "[toolkit]")
{
    const Scripted sample("-./spill");
    sample.write("large.bin", std::string(9 << 20, 'x'));
    sample.write("build/CMakeCache.txt", "");
    sample.write("spill", "#!/bin/sh\necho >>large.bin; echo >build/new; echo >" + sample.path("real") +
                              "; echo >../beside\n" + "echo >" + sample.outside("far") + "; rm " + sample.path("a.cu") +
                              "\n");
    const auto before = fingerprint(sample.outside(""));
    const Ran ran = sample.check();
    CHECK(ran.status == 0);
    CHECK_THAT(ran.err, mentions("Running the build of"));
    CHECK(fingerprint(sample.outside("")) == before);
}

TEST_CASE("a recipe sees no GPU, even where it chooses one", "[toolkit]")
{
    Sample sample;
    sample.write("a.cu", "const char seen[] = SEEN;\n" + tableSource("a", "sizeof seen"));
    sample.write("Makefile",
                 "all:\n\tnvcc -DSEEN=\\\"`CUDA_VISIBLE_DEVICES=0,1 printenv CUDA_VISIBLE_DEVICES`\\\" -c a.cu\n");
    sample.variables = {"CUDA_VISIBLE_DEVICES=0"};
    CHECK(banksOf(sample.report()) == Sizes{4});
}

TEST_CASE("no goal that installs or tests is run", "[toolkit]")
{
    Sample sample;
    sample.write("a.cu", "#if __has_include(\"ran.h\")\n#error\n#endif\n" + tableSource("a", "N"));
    sample.write("Makefile",
                 "all: a.o test install\na.o:\n\tnvcc -DN=`echo 100` -c a.cu\ntest install: a.o\n\ttouch ran.h\n");
    CHECK(sample.check().status == 0);
    const Ran asked = sample.check({".", "--target", "install"});
    CHECK(asked.status == 2);
    CHECK_THAT(asked.err, mentions("never runs the goal install"));
}

TEST_CASE("a program of the project's that has device code is not started", "[toolkit]")
{
    const Sample sample;
    sample.write("a.cu", "#include <cstdio>\n#if __has_include(\"ran.h\")\n#error\n#endif\n" + tableSource("a", "100") +
                             "int main() { std::fopen(\"ran.h\", \"w\"); }\n");
    sample.write("Makefile", "all:\n\tnvcc a.cu -o app\n\t./app\n");
    CHECK(sample.check().status == 0);
}

TEST_CASE("recipes need the fence or --build, and --no-build forbids them", "[toolkit]")
{
    Scripted sample(":");
    sample.write("Makefile", "all:\n\t-touch " + sample.outside("ran") + "\n\tnvcc -DN=`echo 100` -c a.cu\n");
    CHECK(sample.check().status == 0);
    const Ran forbidden = sample.check({".", "--no-build"});
    CHECK(forbidden.status == 2);
    CHECK_THAT(forbidden.err, mentions("--build"));

    sample.variables = {"CUATLAS_NO_FENCE=1", "XDG_CACHE_HOME=" + sample.outside("cache")};
    CHECK(sample.check().status == 2);
    CHECK(!fs::exists(sample.outside("ran")));
    CHECK(sample.check({".", "--build"}).status == 0);
    CHECK(fs::exists(sample.outside("ran")));
}

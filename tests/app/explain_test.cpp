#include "program.h"
#include "support/catch.h"

#include "support/files.h"
#include "support/toolkits.h"

using namespace cuatlas::test;

namespace {

} // namespace

TEST_CASE("what-if, try and compare work on a source that does not fit", "[explain][toolkit]")
{
    const std::string source = fixture("cases/const-overflow-one-file/grade.cu");
    CHECK_THAT(mustRun({cuatlasProgram, "what-if", "--retype", "toneCurve=half", "--add", "more=100", source}),
               mentions("Fits: 13,340 of 65,536 bytes free"));
    const TempFolder temp;
    CHECK_THAT(mustRun({cuatlasProgram, "try", source, "-o", temp.path("cure.patch")}),
               mentions("now take 64,000 bytes"));
    CHECK_THAT(contentsOf(temp.path("cure.patch")), mentions("--- a/grade.cu\n"));
    CHECK(run({cuatlasProgram, "try", "--remove", "toneCurve", source}).status == 1);
    CHECK_THAT(mustRun({cuatlasProgram, "compare", "--with", defaultToolkit().folder, source}), mentions("-2,560"));
}

TEST_CASE("a wrong what-if is refused with its cause", "[explain]")
{
    using Row = std::tuple<const char*, const char*, const char*>;
    const auto [option, value, cause] =
        GENERATE(Row{"--move", "nothing", "no variable named nothing"}, Row{"--resize", "lens=-4", "NAME=BYTES"},
                 Row{"--add", "more", "NAME=BYTES"}, Row{"--retype", "lens=quad", "NAME=TYPE"});
    const Ran ran = run({cuatlasProgram, "what-if", option, value, fixture("binaries/whole.so")});
    CHECK(ran.status == 2);
    CHECK(ran.out.empty());
    CHECK_THAT(ran.err, mentions(cause));
}

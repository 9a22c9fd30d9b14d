#include "program.h"
#include "support/catch.h"

#include "core/base/text.h"
#include "support/files.h"
#include "support/toolkits.h"

#include <QStringList>

using namespace cuatlas;
using namespace cuatlas::test;

namespace {

std::string reportOn(const std::string& input, std::vector<std::string> arguments, const std::string& log = {})
{
    arguments.insert(arguments.begin(), {cuatlasProgram, "report", input});
    const Ran ran = run(arguments, {}, log);
    REQUIRE(ran.status == 0);
    return ran.out;
}

const std::string failedLink =
    "nvlink error   : File uses too much global constant data (0x10100 bytes, 0x10000 max)\n";

} // namespace

TEST_CASE("a bank's rows in the CSV add up to the toolchain's figure")
{
    const std::string csv = reportOn(fixture("binaries/whole.so"), {"--format=csv", "--arch=sm_80"});
    CHECK(csv.starts_with(
        "module,arch,basis,relocatable,found_by_scan,function,space,bank,role,limit,certainty,kind,name,symbol,"
        "offset,size,origin,object,file,line,declared_name,type,read_index,fields\r\n"));
    CHECK_THAT(csv, mentions(",variable,optics::lens,_ZN6optics4lensE,"));
    Bytes total = 0;
    for (const std::string_view line : linesOf(csv)) {
        const QStringList cells = QString::fromUtf8(line.data(), qsizetype(line.size())).split(',');
        total += cells.value(8) == "user" ? cells.value(15).toULongLong() : 0;
    }
    // cuobjdump: CONSTANT[3]:1630 in one module, and 100 in the other.
    CHECK(total == 1730);
}

TEST_CASE("a CSV's cells are quoted, and none is a formula")
{
    const std::string csv = reportOn(fixture("hostile-names.json"), {"--format=csv"});
    CHECK_THAT(csv, mentions("\r\n"
                             R"("'=<i>""module""</script>",sm_80,predicted,)"));
    CHECK_THAT(csv, mentions(R"(,variable,"'=cmd|""/c calc""!A1","'=cmd|""/c calc""!A1",30000,20000,)"));
}

TEST_CASE("a failed build's comment starts with the verdict and quotes the tool")
{
    const std::string comment = reportOn("-", {"--format=markdown"}, failedLink);
    CHECK(comment.starts_with("### ❌ Does not fit: 256 bytes over the limit of 65,536\n"));
    CHECK_THAT(comment, mentions("> nvlink error") && mentions("| `unknown` | 65,792 |"));
}

TEST_CASE("a comment keeps within GitHub's limit, unless it is to list everything")
{
    std::string log;
    for (int index = 0; index < 600; ++index)
        log += "ptxas error   : Entry function 'k" + std::to_string(index) + std::string(3000, '_') +
               "' uses too much shared data (0xd000 bytes, 0xc000 max)\n";
    CHECK(reportOn("-", {"--format=markdown"}, log).size() < 65536);
    CHECK(reportOn("-", {"--format=markdown", "--all"}, log).size() > 65536);
}

TEST_CASE("a picture shows the view, the module and the kernel that are named")
{
    const auto [arguments, shown] = GENERATE(table<Words, std::string>({
        {Words(), ">lens<"},
        {{"--view=global"}, "Global memory"},
        {{"--view=code"}, ">sm_80<"},
        {{"--view=summary"}, "Nearest to a limit"},
        {{"--kernel=walk", "--view=parameters"}, "Bank 0: kernel parameters of walk in"},
    }));
    Words all = arguments;
    all.emplace_back("--format=svg");
    CHECK_THAT(reportOn(fixture("binaries/whole.so"), all), mentions(shown));
}

TEST_CASE("-o never replaces an input, under whatever name, but does replace an earlier report")
{
    const TempFolder folder;
    const std::string object = contentsOf(fixture("binaries/sample.o"));
    const std::string budget = "[[budget]]\nmin_headroom = 16\n";
    folder.write("in/a.o", object);
    folder.write("in/cuatlas.toml", budget);
    const auto inFolder = [&](std::vector<std::string> words) {
        words.insert(words.begin(), cuatlasProgram);
        return run(words, folder.path());
    };
    for (const Words& words : {Words{"report", "in/a.o", "--format=csv", "-o", "./in/a.o"},
                               Words{"report", "in", "--format=csv", "-o", "in/a.o"},
                               Words{"diff", "in/a.o", "in/a.o", "--format=csv", "-o", "in/a.o"},
                               Words{"check", "in/a.o", "--budget", "in/cuatlas.toml", "-o", "in/cuatlas.toml"},
                               Words{"check", "in", "-o", "in/cuatlas.toml"}}) {
        const Ran ran = inFolder(words);
        CHECK(ran.status == 2);
        CHECK_THAT(ran.err, mentions("is one of the inputs"));
    }
    CHECK((contentsOf(folder.path("in/a.o")) == object));
    CHECK(contentsOf(folder.path("in/cuatlas.toml")) == budget);
    for (const char* name : {"in/map.json", "in/map.txt", "in/map.json", "in/map.txt"})
        CHECK(inFolder({"report", "in", "-o", name}).status == 0);
}

TEST_CASE("a comment and a picture say at their top that an input has no map")
{
    const std::string input = fixture("hostile-names.json");
    CHECK_THAT(reportOn(input, {"--format=markdown"}).substr(0, 160), mentions("1 input not mapped"));
    CHECK_THAT(reportOn(input, {"--format=svg", "--view=summary"}), mentions(">1 input not mapped<"));
}

TEST_CASE("a template is found by its bare name, its used and free bytes add up, and the summary lists it once")
{
    const std::string ocean = CUATLAS_SOURCE_DIR "/resources/example-prebuilt/ocean.fatbin";
    // cuobjdump: SHARED:7168 for spread<8> on sm_90, of which the driver reserves 1,024.
    CHECK_THAT(reportOn(ocean, {"--format=svg", "--arch=sm_90", "--kernel=spread", "--view=shared"}),
               mentions("43,008 of 49,152 bytes free") && mentions("6,144 bytes used + 1,024 reserved"));
    const std::string summary = reportOn(ocean, {"--format=svg", "--view=summary", "--size=2000x1400"});
    CHECK(QString::fromStdString(summary).count(">ocean::stats::measure (sm_") == 1);
}

TEST_CASE("only a picture needs Qt's platform plugins")
{
    for (const char* format : {"html", "csv", "markdown"})
        CHECK(run({"env", "QT_QPA_PLATFORM=none", "QT_DEBUG_PLUGINS=1", cuatlasProgram, "report", "--format", format,
                   "-"},
                  {}, failedLink)
                  .err.empty());
}

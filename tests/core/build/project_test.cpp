#include "support/catch.h"

#include "core/build/build_files.h"
#include "core/build/command_reader.h"
#include "support/files.h"

using namespace cuatlas;
using namespace cuatlas::test;

namespace {

CudaCommand nvcc(const std::string& line, const std::string& directory = "/p")
{
    return parseCudaCommand(splitShellLine(line, directory).at(0)).value();
}

std::string targetsOf(const CudaCommand& command)
{
    std::string text;
    for (const CodeTarget& target : command.targets)
        text += std::to_string(target.source.number) + ">" + target.code.name() + (target.intermediate ? "? " : " ");
    return text;
}

std::string linksOf(const std::string& listing)
{
    const Project project = projectFromCommands(parseCommandListing(listing, "/p"), "/p");
    std::string text;
    for (const LinkGroup& link : project.links) {
        text += link.name + ":";
        for (const LinkInput& input : link.inputs)
            text += " " + (input.unit ? project.units[*input.unit].name : input.file);
        text += "\n";
    }
    return text;
}

} // namespace

TEST_CASE("a shell line is split as the shell would")
{
    const auto commands = splitShellLine(R"(cd "a b" && (cd c; nvcc -DX=\"y\" 'é f.cu' 2>&1 >log) | tee x)", "/p");
    REQUIRE(commands.size() == 2);
    CHECK(commands[0].directory == "/p/a b/c");
    CHECK(commands[0].words == Words{"nvcc", "-DX=\"y\"", "é f.cu"});
    CHECK(commands[1].directory == "/p/a b");
}

TEST_CASE("every spelling of an architecture is understood")
{
    const auto [flags, expected] = GENERATE(table<std::string, std::string>({
        {"-arch=sm_90a", "90>sm_90a "},
        {"-arch compute_75 -code sm_75,sm_80", "75>sm_75 75>sm_80 "},
        {"--generate-code=arch=compute_80,code=[compute_80,sm_80]", "80>sm_80 "},
        {R"(-gencode arch=compute_80,code=\"sm_80,compute_80\" -gencode=arch=compute_90,code=compute_90)",
         "80>sm_80 90>sm_90? "},
    }));
    CHECK(targetsOf(nvcc("nvcc -c a.cu " + flags)) == expected);
}

TEST_CASE("nothing that writes a file is left in a command's flags")
{
    const CudaCommand command = nvcc("ccache /cuda/bin/nvcc -O2 -MD -MT a.o -MF a.d --keep --keep-dir=k -time t.csv "
                                     "-Xcompiler -fPIC,-MMD,-MF,x.d -Xptxas -O1 -std c++17 -lineinfo -dc a.cu -o a.o");
    CHECK(command.flags == Words{"-O2", "-Xcompiler", "-fPIC", "-Xptxas", "-O1", "-std", "c++17", "-lineinfo"});
    CHECK(command.compiler == "/cuda/bin/nvcc");
    CHECK(command.relocatable);
    CHECK(command.inputs == Words{"a.cu"});
}

TEST_CASE("a response file is read in place, as Windows saves it too")
{
    const TempFolder folder;
    folder.write("flags.rsp", "\xEF\xBB\xBF-I\"my include\"\r\n-DA=1\r\n");
    CHECK(nvcc("nvcc --options-file flags.rsp -c a.cu", folder.path()).flags == Words{"-Imy include", "-DA=1"});
    CHECK_THROWS_WITH(nvcc("nvcc -optf gone.rsp -c a.cu", folder.path()), mentions("gone.rsp"));
    folder.write("loop.rsp", "@loop.rsp");
    CHECK_THROWS_WITH(nvcc("nvcc @loop.rsp", folder.path()), mentions("includes itself"));
}

TEST_CASE("only what the build links together is one link")
{
    CHECK(linksOf("nvcc -c a.cu\nnvcc -c b.cu\nnvcc a.o b.o -o app").empty());
    CHECK(linksOf("nvcc -dc a.cu\nnvcc -dc b.cu\nnvcc a.o -o one\nnvcc b.o -o two") == "one: a.cu\ntwo: b.cu\n");
    CHECK(linksOf("nvcc -rdc=true a.cu \\\n b.cu -o app") == "app: a.cu b.cu\n");
    CHECK(linksOf("nvcc -dc a.cu\nnvcc -dlink a.o -o link.o\nnvcc a.o link.o -o app") == "link.o: a.cu\n");
    CHECK(linksOf("make[1]: Entering directory '/p/lib'\nnvcc -dc t.cu\nar rcs libt.a t.o\n"
                  "make[1]: Leaving directory '/p/lib'\nnvcc -dc a.cu\nnvcc -Llib -lt a.o -o app") ==
          "app: a.cu lib/t.cu\n");
}

TEST_CASE("a compilation database that is not valid is refused with the cause")
{
    const TempFolder folder;
    CHECK_THROWS_WITH(readCompileCommands(folder.write("a.json", "[{\"directory\": ")), mentions("line 1"));
    CHECK_THROWS_WITH(readCompileCommands(folder.write("b.json", "[{\"file\": \"a.cu\"}]")), mentions("directory"));
}

TEST_CASE("a glob stands for the files that exist and the objects that are built before it")
{
    const TempFolder folder;
    folder.write("a.cu", "");
    folder.write("b.cu", "");
    const Project project =
        projectFromCommands(parseCommandListing("nvcc -dc *.cu\nnvcc *.o -o app", folder.path()), folder.path());
    REQUIRE(project.units.size() == 2);
    CHECK(project.links.at(0).inputs == std::vector<LinkInput>{{0}, {1}});
}
